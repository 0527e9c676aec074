/* A host with a GL context of its own, which draws a scene into its framebuffer: `own_gl SCENE`.
 * The context comes from EGL so that this runs with no display. One from GLFW, SDL or Qt serves as well. */
#include "check.h"

#include <wayberm/lua.h>
#include <wayberm/render.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

enum { WIDTH = 160, HEIGHT = 90 };

/* Stands in for the host's own GL loader. */
#define GL(type, name) ((PFNGL##type##PROC)eglGetProcAddress("gl" #name))

static bool open_gl(void) {
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return false;
    EGLContext gl = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    return gl && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl);
}

static GLuint make_framebuffer(void) {
    GLuint framebuffer, colours;
    GL(CREATERENDERBUFFERS, CreateRenderbuffers)(1, &colours);
    GL(NAMEDRENDERBUFFERSTORAGE, NamedRenderbufferStorage)(colours, GL_RGBA8, WIDTH, HEIGHT);
    GL(CREATEFRAMEBUFFERS, CreateFramebuffers)(1, &framebuffer);
    GL(NAMEDFRAMEBUFFERRENDERBUFFER, NamedFramebufferRenderbuffer)
    (framebuffer, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colours);
    return framebuffer;
}

static GLint state_of(GLenum name) {
    GLint value;
    GL(GETINTEGERV, GetIntegerv)(name, &value);
    return value;
}

int main(int count, char **words) {
    if (count != 2) return fputs("usage: own_gl SCENE\n", stderr), 2;
    if (!open_gl()) return fputs("there is no OpenGL 4.5\n", stderr), 1;
    const GLuint framebuffer = make_framebuffer();
    GL(BINDFRAMEBUFFER, BindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
    GL(ENABLE, Enable)(GL_BLEND);
    GL(DEPTHFUNC, DepthFunc)(GL_LEQUAL);

    wbm_context *context;
    wbm_renderer *renderer;
    wbm_script *script;
    CHECK(wbm_context_create(NULL, &context, &error));
    CHECK(wbm_renderer_create(context, &(wbm_renderer_desc){.loader = eglGetProcAddress}, &renderer, &error));
    CHECK(wbm_script_create(context, &(wbm_script_desc){.path = words[1]}, &script, &error));
    CHECK(wbm_script_run(script, &error));

    wbm_frame frame = {.width = WIDTH,
                       .height = HEIGHT,
                       .framebuffer = framebuffer,
                       .camera = {.position = {-60, 80, 120}},
                       .sky = wbm_script_sky(script)};
    if (wbm_script_world(script)) CHECK(wbm_world_commit(wbm_script_world(script), &frame.snapshot, &error));

    /* The host's frame loop. A draw never waits: the terrain arrives over the first frames. */
    do {
        CHECK(wbm_renderer_draw(renderer, &frame, &error));
    } while (!wbm_renderer_stats(renderer).complete);

    const bool kept = state_of(GL_BLEND) && state_of(GL_DEPTH_FUNC) == GL_LEQUAL && state_of(GL_CURRENT_PROGRAM) == 0 &&
                      state_of(GL_DRAW_FRAMEBUFFER_BINDING) == (GLint)framebuffer;
    uint8_t pixel[4];
    GL(READPIXELS, ReadPixels)(WIDTH / 2, HEIGHT / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    printf("drew %zu triangles; the middle pixel is #%02x%02x%02x; the host's state is %s\n",
           wbm_renderer_stats(renderer).triangles, pixel[0], pixel[1], pixel[2], kept ? "kept" : "lost");

    wbm_renderer_destroy(renderer);
    wbm_script_destroy(script);
    wbm_context_destroy(context);
    return !kept;
}
