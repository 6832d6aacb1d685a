// SPDX-License-Identifier: MIT
/*
 * Preloaded, it makes every vertex shader snap its position to our sub-pixel
 * grid, for a viewport of SNAP_TO=WxH. Softpipe does not snap, and under a
 * minified texture a thirty-second of a pixel changes the colour.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <GLES2/gl2.h>

#include "../../tools/capture/tsr_preload.h"
#include "tsr_regs.h"

void
glShaderSource(GLuint shader, GLsizei count, const GLchar *const *string, const GLint *length)
{
   const char *size = getenv("SNAP_TO");
   char *source, *height;

   if (!size || count != 1 || length || !strstr(string[0], "gl_Position")) {
      TSR_NEXT(glShaderSource)(shader, count, string, length);
      return;
   }

   const long half = 1 << (TSR_SUBPIXEL_BITS - 1), width = strtol(size, &height, 10);

   if (asprintf(&source,
                "#define main unsnapped\n%s\n#undef main\n"
                "void main() {\n"
                "   unsnapped();\n"
                "   vec2 steps = vec2(%ld, %ld) / gl_Position.w;\n"
                "   gl_Position.xy = floor(gl_Position.xy * steps + 0.5) / steps;\n"
                "}\n",
                string[0], width * half, strtol(height + 1, NULL, 10) * half) < 0)
      abort();

   TSR_NEXT(glShaderSource)(shader, 1, (const GLchar *const *)&source, NULL);
   free(source);
}
