/* SPDX-License-Identifier: MIT */
/* The EGL context, and the GL objects and state that each case starts from. */
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"

#define MAX_OBJECTS 64

bool on_surface, on_desktop, on_robust;

static EGLDisplay display;
static GLuint main_target, default_program;
static uint32_t random_state;

static struct objects {
   GLuint names[MAX_OBJECTS];
   int count;
} buffers, textures, framebuffers;

static const char pass_through[] = "#version 100\n"
                                   "attribute vec4 position, attribute1;\n"
                                   "varying vec4 value;\n"
                                   "void main() {\n"
                                   "   gl_Position = position;\n"
                                   "   gl_PointSize = 1.0;\n"
                                   "   value = attribute1;\n"
                                   "}\n";

static void
attach_shader(GLuint program, GLenum type, const char *source)
{
   const GLuint shader = glCreateShader(type);
   char log[1024];
   GLint compiled;

   glShaderSource(shader, 1, &source, NULL);
   glCompileShader(shader);
   glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
   if (!compiled) {
      glGetShaderInfoLog(shader, sizeof(log), NULL, log);
      fprintf(stderr, "%s\n%s\n", source, log);
      exit(2);
   }
   glAttachShader(program, shader);
   glDeleteShader(shader);
}

GLuint
use_program(const char *vertex, const char *fragment)
{
   const GLuint program = glCreateProgram();

   attach_shader(program, GL_VERTEX_SHADER, vertex ? vertex : pass_through);
   attach_shader(program, GL_FRAGMENT_SHADER, fragment);
   glBindAttribLocation(program, 0, "position");
   glBindAttribLocation(program, 1, "attribute1");
   glLinkProgram(program);
   glUseProgram(program);

   /* It goes when it is no longer in use. */
   if (default_program)
      glDeleteProgram(program);

   return program;
}

GLuint
use_fragment(const char *body)
{
   char source[2048];

   snprintf(source, sizeof(source),
            "#version 100\n"
            "#extension GL_OES_standard_derivatives : enable\n"
            "#extension GL_EXT_frag_depth : enable\n"
            "precision highp float;\n"
            "varying vec4 value;\n"
            "uniform sampler2D image;\n"
            "uniform samplerCube cube;\n"
            "uniform vec4 u;\n"
            "void main() { %s }\n",
            body);
   return use_program(NULL, source);
}

static GLuint
new_object(struct objects *objects, void (*generate)(GLsizei, GLuint *))
{
   if (objects->count == MAX_OBJECTS)
      abort();

   generate(1, &objects->names[objects->count]);
   return objects->names[objects->count++];
}

static void
delete_objects(struct objects *objects, void (*destroy)(GLsizei, const GLuint *))
{
   destroy(objects->count, objects->names);
   objects->count = 0;
}

GLuint
new_buffer(GLenum target, const void *data, size_t size)
{
   const GLuint buffer = new_object(&buffers, glGenBuffers);

   glBindBuffer(target, buffer);
   glBufferData(target, (GLsizeiptr)size, data, GL_DYNAMIC_DRAW);
   return buffer;
}

GLuint
new_texture(GLenum target, GLenum filter)
{
   const GLuint texture = new_object(&textures, glGenTextures);

   glBindTexture(target, texture);
   glTexParameteri(target, GL_TEXTURE_MIN_FILTER, (GLint)filter);
   glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter == GL_LINEAR ? GL_LINEAR : GL_NEAREST);
   glTexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
   glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
   return texture;
}

GLuint
new_image(GLenum format, GLenum type)
{
   const GLuint texture = new_texture(GL_TEXTURE_2D, GL_NEAREST);

   glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, WIDTH, HEIGHT, 0, format, type, NULL);
   return texture;
}

GLuint
new_framebuffer(GLuint colour, GLuint depth)
{
   const GLuint framebuffer = new_object(&framebuffers, glGenFramebuffers);

   glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
   glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, colour, 0);
   glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth, 0);
   return framebuffer;
}

void
bind_main_target(void)
{
   glBindFramebuffer(GL_FRAMEBUFFER, main_target);
   glViewport(0, 0, WIDTH, HEIGHT);
}

void
seed_random(uint32_t seed)
{
   random_state = 2 * seed * 0x9e3779b9u + 1;
   random_word();
}

uint32_t
random_word(void)
{
   random_state ^= random_state << 13;
   random_state ^= random_state >> 17;
   random_state ^= random_state << 5;
   return random_state;
}

void
begin_case(void)
{
   static const GLenum switches[] = {GL_BLEND,        GL_CULL_FACE,           GL_DEPTH_TEST,
                                     GL_SCISSOR_TEST, GL_POLYGON_OFFSET_FILL, GL_STENCIL_TEST,
                                     GL_DITHER};

   for (size_t i = 0; i < ARRAY_SIZE(switches); i++)
      glDisable(switches[i]);

   delete_objects(&framebuffers, glDeleteFramebuffers);
   delete_objects(&textures, glDeleteTextures);
   delete_objects(&buffers, glDeleteBuffers);
   random_state = 0x7e55e7a;

   bind_main_target();
   glUseProgram(default_program);
   glEnableVertexAttribArray(0);
   glEnableVertexAttribArray(1);
   glActiveTexture(GL_TEXTURE0);
   glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
   glBlendEquation(GL_FUNC_ADD);
   glFrontFace(GL_CCW);
   glLineWidth(1);
   glDepthFunc(GL_LESS);
   glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
   glDepthMask(GL_TRUE);
   glStencilMask(0xff);
   glClearDepthf(1);
   glClearStencil(0);
   glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
   clear_to(BLACK);
   expect_rect(WHOLE, BLACK);
}

static void
create_main_target(void)
{
   GLuint images[2];

   glGenFramebuffers(1, &main_target);
   glBindFramebuffer(GL_FRAMEBUFFER, main_target);
   glGenRenderbuffers(2, images);
   glBindRenderbuffer(GL_RENDERBUFFER, images[0]);
   glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8_OES, WIDTH, HEIGHT);
   glBindRenderbuffer(GL_RENDERBUFFER, images[1]);
   glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8_OES, WIDTH, HEIGHT);
   glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, images[0]);
   glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, images[1]);
   glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, images[1]);
}

bool
open_display(void)
{
   /* clang-format off */
   static const EGLint config_attributes[] = {
      EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT,
      EGL_ALPHA_SIZE, 8, EGL_DEPTH_SIZE, 24, EGL_STENCIL_SIZE, 8, EGL_NONE,
   };
   static const EGLint robust_attributes[] = {
      EGL_CONTEXT_CLIENT_VERSION, 2, EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT, EGL_TRUE,
      EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT, EGL_LOSE_CONTEXT_ON_RESET_EXT, EGL_NONE,
   };
   /* clang-format on */
   static const EGLint context_attributes[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
   static const EGLint surface_attributes[] = {EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE};
   EGLConfig config;
   EGLint count;

   display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
   if (!eglInitialize(display, NULL, NULL) ||
       !eglChooseConfig(display, config_attributes, &config, 1, &count) || !count) {
      fprintf(stderr, "no EGL display or configuration: run this under tools/tessera-sim\n");
      return false;
   }

   eglBindAPI(on_desktop ? EGL_OPENGL_API : EGL_OPENGL_ES_API);

   EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT,
                                         on_robust ? robust_attributes : context_attributes);
   EGLSurface surface =
      on_surface ? eglCreatePbufferSurface(display, config, surface_attributes) : EGL_NO_SURFACE;

   if (!context || !eglMakeCurrent(display, surface, surface, context)) {
      fprintf(stderr, "no context of version 2: EGL error 0x%x\n", eglGetError());
      return false;
   }

   if (!on_surface)
      create_main_target();

   default_program = use_fragment("gl_FragColor = value;");
   return true;
}

void
close_display(void)
{
   eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
   eglTerminate(display);
   buffers.count = textures.count = framebuffers.count = 0;
   default_program = 0;
}
