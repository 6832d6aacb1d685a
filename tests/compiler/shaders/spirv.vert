#version 450

layout(location = 0) in vec2 position;
layout(location = 0) out vec2 place;

layout(binding = 0) uniform Transform {
   mat2 first, second;
};

void main()
{
   place = position;
   gl_Position = vec4(first * second * position, 0.0, 1.0);
}
