#include "render/gpu/programs.h"

#include "shader_files.h"

#include <stdio.h>
#include <string.h>

static const char *const shader_names[] = {"mesh",      "terrain", "sky",     "water",   "glow",
                                           "occlusion", "bloom",   "present", "upscale", "overlay"};

static const char *const feature_names[] = {
    "TEXTURED",      "BLEND",     "CUTOUT", "MARKING",     "DEPTH", "DEBUG",      "FINE",  "LIGHTS",
    "SKY_OCCLUSION", "OCCLUSION", "FXAA",   "TRANSLUCENT", "PANES", "LEAF_CARDS", "BLOOM", "MULTISAMPLE"};

static void write_macros(const wbm_shader_variant *program, char *text, size_t size) {
    size_t length = (size_t)snprintf(text, size, "#define NUMBER %u\n", program->number);
    for (size_t i = 0; i < WBM_COUNT_OF(feature_names); i++) {
        if (!(program->features >> i & 1)) continue;
        length += (size_t)snprintf(text + length, size - length, "#define %s\n", feature_names[i]);
    }
}

static const char *find_source(const char *name, const char *ending) {
    char path[32];
    snprintf(path, sizeof path, "%s.%s", name, ending);
    for (size_t i = 0; shader_files[i].path; i++) {
        if (strcmp(shader_files[i].path, path) == 0) return shader_files[i].bytes;
    }
    return NULL;
}

static void attach_stage(wbm_gpu *gpu, const wbm_shader_variant *program, GLenum kind, const char *source) {
    const GladGLContext *gl = &gpu->gl;
    char text[800];
    write_macros(program, text, sizeof text);
    /* The macros go after the first line, which is the version. */
    const char *body = strchr(source, '\n') + 1;
    const GLuint stage = gl->CreateShader(kind);
    gl->ShaderSource(stage, 3, (const char *[]){source, text, body}, (GLint[]){(GLint)(body - source), -1, -1});
    gl->CompileShader(stage);
    GLint compiled = 0;
    gl->GetShaderiv(stage, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        gl->GetShaderInfoLog(stage, sizeof text, NULL, text);
        wbm_error_set(wbm_gpu_error(gpu), WBM_ERROR_GRAPHICS, "", "the %s shader does not compile on %s: %s",
                      shader_names[program->shader], gpu->device, text);
    }
    gl->AttachShader(program->name, stage);
    gl->DeleteShader(stage);
}

static bool build(wbm_gpu *gpu, wbm_shader_variant *program) {
    const GladGLContext *gl = &gpu->gl;
    program->name = gl->CreateProgram();
    const char *vertex = find_source(shader_names[program->shader], "vert");
    attach_stage(gpu, program, GL_VERTEX_SHADER, vertex ? vertex : find_source("screen", "vert"));
    attach_stage(gpu, program, GL_FRAGMENT_SHADER, find_source(shader_names[program->shader], "frag"));
    gl->LinkProgram(program->name);
    GLint linked = 0;
    gl->GetProgramiv(program->name, GL_LINK_STATUS, &linked);
    if (linked) return true;
    char log[800];
    gl->GetProgramInfoLog(program->name, sizeof log, NULL, log);
    wbm_error_set(wbm_gpu_error(gpu), WBM_ERROR_GRAPHICS, "", "the %s shader does not link on %s: %s",
                  shader_names[program->shader], gpu->device, log);
    gl->DeleteProgram(program->name);
    return false;
}

bool wbm_shader_variants_use(wbm_gpu *gpu, wbm_shader_variants *programs, wbm_shader shader, unsigned features,
                             unsigned number) {
    for (size_t i = 0; i < programs->count; i++) {
        const wbm_shader_variant *known = &programs->items[i];
        if (known->shader != shader || known->features != features || known->number != number) continue;
        gpu->gl.UseProgram(known->name);
        return true;
    }
    wbm_shader_variant program = {shader, features, number};
    if (!WBM_GPU_RESERVE(gpu, programs, 1) || !build(gpu, &program)) return false;
    programs->items[programs->count++] = program;
    gpu->gl.UseProgram(program.name);
    return true;
}

void wbm_shader_variants_free(wbm_gpu *gpu, wbm_shader_variants *programs) {
    for (size_t i = 0; i < programs->count; i++) gpu->gl.DeleteProgram(programs->items[i].name);
    WBM_ARRAY_FREE(gpu->allocator, programs);
}
