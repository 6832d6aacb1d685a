#version 450

layout(location = 0) in vec2 place;
layout(location = 0) out vec4 colour;

layout(push_constant) uniform Settings {
   vec2 light;
   int turns;
};

float orbit(float x)
{
   for (int i = 0; i < turns; i++) {
      if (x > 0.5)
         x *= 0.75;
      else
         x += 0.125;
   }
   return x;
}

void main()
{
   float stripe = floor(gl_FragCoord.x / 8.0) / 8.0;

   if (gl_FragCoord.y < 4.0)
      discard;
   colour = vec4(0.5 * place + 0.5, orbit(stripe), normalize(light).x);
}
