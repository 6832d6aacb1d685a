/* SPDX-License-Identifier: MIT */
/* X11 windows, through EGL and GLX. Unlike a Wayland compositor, X writes to their buffers. */
#include <string.h>

#include <GL/glx.h>

#include "window.h"

static Display *display;
static Window window;

static void *
connect_x11(void)
{
   MUST(display = XOpenDisplay(NULL));
   return display;
}

static void *
create_window(EGLint visual)
{
   int count;
   XVisualInfo *info =
      XGetVisualInfo(display, VisualIDMask, &(XVisualInfo){.visualid = visual}, &count);
   const Window root = DefaultRootWindow(display);
   XEvent event;

   MUST(info);
   XSetWindowAttributes attributes = {
      .colormap = XCreateColormap(display, root, info->visual, AllocNone),
      .event_mask = ExposureMask,
   };
   window = XCreateWindow(display, root, 0, 0, WIDTH, HEIGHT, 0, info->depth, InputOutput,
                          info->visual, CWBorderPixel | CWColormap | CWEventMask, &attributes);
   XFree(info);
   XMapWindow(display, window);
   XWindowEvent(display, window, ExposureMask, &event);
   return &window;
}

/* The server shows a frame some time after its swap, and EGL cannot wait for that. */
static bool
present(struct picture *shown)
{
   (void)shown;
   return false;
}

const struct platform x11_platform = {
   .name = "x11",
   .type = EGL_PLATFORM_X11_KHR,
   .connect = connect_x11,
   .create_window = create_window,
   .present = present,
};

#define BLUE 0x0000ff
#define RED  0xff0000

/* Whether the server says that the whole window is of this colour. */
static bool
window_is(uint32_t colour)
{
   XImage *image = XGetImage(display, window, 0, 0, WIDTH, HEIGHT, AllPlanes, ZPixmap);
   bool same = true;

   MUST(image);
   for (int y = 0; y < HEIGHT; y++) {
      for (int x = 0; x < WIDTH; x++)
         same &= (XGetPixel(image, x, y) & 0xffffff) == colour;
   }

   XDestroyImage(image);
   return same;
}

static void
clear_to_blue(void)
{
   glClearColor(0, 0, 1, 1);
   glClear(GL_COLOR_BUFFER_BIT);
}

static void
test_front_buffer(void)
{
   GC pen = XCreateGC(display, window, GCForeground, &(XGCValues){.foreground = RED});
   uint8_t pixel[4];

   glDrawBuffer(GL_FRONT);
   glReadBuffer(GL_FRONT);
   clear_to_blue();
   glXWaitGL();
   check(window_is(BLUE), "glx", "X sees what GL drew in the front buffer");

   XFillRectangle(display, window, pen, 0, 0, WIDTH, HEIGHT);
   glXWaitX();
   glReadPixels(WIDTH / 2, HEIGHT / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
   check(!memcmp(pixel, "\xff\0\0", 3), "glx", "GL sees what X drew");

   /* A clear map would say that the tiles are still blue. */
   clear_to_blue();
   glXWaitGL();
   check(window_is(BLUE), "glx", "a clear covers what X drew");
   XFreeGC(display, pen);
}

static void
test_swap(void)
{
   const PFNGLXWAITFORSBCOMLPROC wait_for_swaps =
      (PFNGLXWAITFORSBCOMLPROC)glXGetProcAddress((const GLubyte *)"glXWaitForSbcOML");
   int64_t time, refreshes, swaps;

   glDrawBuffer(GL_BACK);
   glClearColor(1, 0, 0, 1);
   glClear(GL_COLOR_BUFFER_BIT);
   glXSwapBuffers(display, window);
   MUST(wait_for_swaps(display, window, 0, &time, &refreshes, &swaps));
   check(window_is(RED), "glx", "a swap shows the back buffer");
}

void
test_glx(void)
{
   int wanted[] = {GLX_RGBA, GLX_DOUBLEBUFFER, GLX_RED_SIZE, 8, None};

   connect_x11();
   XVisualInfo *info = glXChooseVisual(display, DefaultScreen(display), wanted);

   MUST(info);
   GLXContext context = glXCreateContext(display, info, NULL, True);

   create_window((EGLint)info->visualid);
   XFree(info);
   MUST(context && glXMakeCurrent(display, window, context));
   check(strstr((const char *)glGetString(GL_RENDERER), "Tessera") &&
            !strncmp((const char *)glGetString(GL_VERSION), "2.1", 3),
         "glx", "the renderer is Tessera, with OpenGL 2.1");

   test_front_buffer();
   test_swap();

   glXMakeCurrent(display, None, NULL);
   glXDestroyContext(display, context);
   XCloseDisplay(display);
}
