// SPDX-License-Identifier: MIT
/*
 * Random GLSL 1.20, with nested divergent flow, discards, indexing and up to 112
 * live values. It may make NaNs, but reads nothing that is undefined: variables
 * start with values, and only uniform flow takes derivatives.
 */
#include <stdio.h>
#include <stdlib.h>

#include "random.h"

#define MAX_NESTING  3
#define ARRAY_LENGTH 6

struct writer {
   FILE *out;
   bool fragment;
   int variables, statements;
   int nesting, loops;
};

static const char declarations[] =
   "#version 120\n"
   "#extension GL_ARB_shader_texture_lod : require\n"
   "uniform sampler2D unit0; uniform samplerCube unit1;\n"
   "uniform sampler3D unit2; uniform sampler2DShadow unit3;\n"
   "varying vec4 value;\n"
   "int index(vec4 x, int n) { return int(clamp(x.x * 3.0 + 2.0, 0.0, float(n - 1))); }\n";

static void expand(struct writer *w, const char *pattern, int depth);

static const char *
pick_leaf(const struct writer *w)
{
   if (one_in(3))
      return w->fragment ? PICK(const char *, "U", "value", "gl_Color", "gl_FragCoord * 0.07",
                                "vec4(gl_FrontFacing)")
                         : PICK(const char *, "U", "position", "attribute1");

   return PICK(const char *, "V", "V.wzyx", "V.yyxz", "(-V)", "vec4(K, K, K, K)");
}

static const char *
pick_operation(const struct writer *w)
{
   if (one_in(6) && w->fragment && !w->nesting)
      return PICK(const char *, "texture2D(unit0, (E).xy)", "texture2DProj(unit0, E, K)",
                  "textureCube(unit1, (E).xyz)", "texture3D(unit2, (E).xyz)",
                  "shadow2D(unit3, (E).xyz)", "dFdx(E)", "fwidth(E)");
   if (one_in(12))
      return PICK(const char *, "texture2DLod(unit0, (E).xy, V.x)",
                  "textureCubeLod(unit1, (E).xyz, V.y)");

   return PICK(const char *, "(E + E)", "(E - E)", "(E * E)", "(E * E + E)", "(E / E)", "min(E, E)",
               "max(E, E)", "abs(E)", "floor(E)", "fract(E)", "sign(E)", "sin(E)", "cos(E)",
               "exp2(E)", "log2(abs(E))", "sqrt(abs(E))", "inversesqrt(E)", "normalize(E)",
               "clamp(E, 0.0, 1.0)", "mix(E, E, K)", "step(E, E)", "vec4(dot(E, E))", "(C ? E : E)",
               "vec4(ivec4(E * 9.0) * 5 / 3)", "u[index(E, u.length())]",
               "array[index(E, array.length())]");
}

static void
write_block(struct writer *w, bool loop)
{
   w->nesting++;
   w->loops += loop;
   for (int count = 1 + below(3); count; count--)
      expand(w, "S", 0);
   w->loops -= loop;
   w->nesting--;
}

static const char *
pick_statement(struct writer *w)
{
   if (w->statements-- > 0 && w->nesting < MAX_NESTING && one_in(3))
      return PICK(const char *, "if (C) {\nB}\n", "if (C) {\nB} else {\nB}\n",
                  "for (int i = index(V, 4); i > 0; i--) {\nR}\n",
                  "for (int i = 0; i < 2; i++) {\nR}\n");
   if (w->loops && one_in(3))
      return PICK(const char *, "if (C) break;\n", "if (C) continue;\n");
   if (w->fragment && one_in(12))
      return "if (C && C) discard;\n";

   return PICK(const char *, "V = E;\n", "V += E;\n", "V.xz = (E).yw;\n",
               "array[index(V, array.length())] = E;\n");
}

/*
 * A capital that is a word by itself is replaced: by an Expression, Variable,
 * Uniform, Konstant, Condition, Statement, Block or Repeated block.
 */
static void
expand(struct writer *w, const char *pattern, int depth)
{
   for (const char *c = pattern; *c; c++) {
      const bool alone = (c == pattern || c[-1] < 'A') && c[1] != '_' && (c[1] < 'a' || c[1] > 'z');

      switch (alone ? *c : 0) {
      case 'E':
         expand(w, depth < 2 && !one_in(3) ? pick_operation(w) : pick_leaf(w), depth + 1);
         break;
      case 'V':
         fprintf(w->out, "v%d", below(w->variables));
         break;
      case 'U':
         fprintf(w->out, "u[%d]", below(RANDOM_UNIFORMS));
         break;
      case 'K':
         fprintf(w->out, "%.3f", between(-1, 2));
         break;
      case 'C':
         expand(w, PICK(const char *, "V.x < V.y", "fract(V.z * 4.0) >= 0.5", "U.x > K"), depth);
         break;
      case 'S':
         expand(w, pick_statement(w), 0);
         break;
      case 'B':
      case 'R':
         write_block(w, *c == 'R');
         break;
      default:
         fputc(*c, w->out);
         break;
      }
   }
}

static void
write_outputs(struct writer *w)
{
   if (w->fragment) {
      fputs("gl_FragColor = fract(sum);\n", w->out);
      if (one_in(6))
         fputs("gl_FragDepth = fract(sum.x * 3.0);\n", w->out);
   } else {
      expand(w,
             "gl_Position = position + clamp(V, -1.0, 1.0) * 0.1;\n"
             "gl_ClipVertex = position;\n"
             "gl_PointSize = fract(sum.y) * 9.0;\n"
             "value = clamp(sum * 0.1, -2.0, 2.0) + attribute1;\n"
             "gl_FrontColor = attribute1; gl_BackColor = V;\n",
             0);
   }
}

static char *
write_shader(bool fragment)
{
   char *source;
   size_t size;
   struct writer w = {.out = open_memstream(&source, &size), .fragment = fragment};

   w.variables = one_in(5) ? 10 + below(fragment ? 19 : 5) : 1 + below(4);
   w.statements = below(fragment ? 10 : 4);

   fprintf(w.out, "%suniform vec4 u[%d];\n%svoid main() {\nvec4 array[%d];\n", declarations,
           RANDOM_UNIFORMS, fragment ? "" : "attribute vec4 position, attribute1;\n", ARRAY_LENGTH);

   for (int i = 0; i < w.variables; i++) {
      fprintf(w.out, "vec4 v%d = %s", i, fragment ? "value" : "attribute1");
      expand(&w, " * K + U;\n", 0);
   }
   for (int i = 0; i < ARRAY_LENGTH; i++) {
      fprintf(w.out, "array[%d]", i);
      expand(&w, " = V;\n", 0);
   }

   if (fragment && !one_in(3))
      expand(&w,
             PICK(const char *, "V += texture2D(unit0, V.xy);\n",
                  "V += textureCube(unit1, V.xyz);\n", "V += texture3D(unit2, V.xyz);\n",
                  "V += shadow2D(unit3, V.xyz);\n"),
             0);
   while (w.statements > 0)
      expand(&w, "S", 0);

   fputs("vec4 sum = v0", w.out);
   for (int i = 1; i < w.variables; i++)
      fprintf(w.out, " + v%d", i);
   fputs(";\n", w.out);

   write_outputs(&w);
   fputs("}\n", w.out);
   fclose(w.out);
   return source;
}

void
use_random_program(void)
{
   char *vertex = write_shader(false);
   char *fragment = write_shader(true);
   const GLuint program = use_program(vertex, fragment);
   float uniforms[4 * RANDOM_UNIFORMS];

   fill_between(uniforms, ARRAY_SIZE(uniforms), -1, 1);
   glUniform4fv(glGetUniformLocation(program, "u"), RANDOM_UNIFORMS, uniforms);

   for (int unit = 0; unit < UNITS; unit++) {
      char name[16];

      snprintf(name, sizeof(name), "unit%d", unit);
      glUniform1i(glGetUniformLocation(program, name), unit);
   }

   free(vertex);
   free(fragment);
}
