/* A command buffer for Godot's rendering and physics servers.
 *
 * Those belong to the main thread, and a frame has little time for them. So the streaming thread prepares each call
 * with its arguments, and the main thread only replays them (replay.h). A handle stands for an RID that a command will
 * make. It is valid until the command that frees it is recorded. */
#pragma once

#include "engine/variant.h"

typedef enum handle_kind { HANDLE_RESOURCE, HANDLE_INSTANCE, HANDLE_SHAPE, HANDLE_BODY } handle_kind;
typedef enum server { SERVER_PHYSICS, SERVER_RENDERING, SERVER_COUNT } server;

/* All but its kind is the main thread's, once it has been handed over. */
typedef struct handle {
    handle_kind kind;
    gd_value rid;
    wbm_transform pose; /* Of an instance or a body, within the node. */
    size_t place;       /* Among those that are shown, from 1. */
} handle;

static inline server server_of(const handle *subject) {
    return subject->kind >= HANDLE_SHAPE ? SERVER_PHYSICS : SERVER_RENDERING;
}

/* One recording's commands are replayed in this order. So a thing is shown before what it replaces is hidden. */
typedef enum phase { PHASE_MAKE, PHASE_SHOW, PHASE_HIDE, PHASE_FREE, PHASE_COUNT } phase;

typedef struct argument {
    gd_value value;
    const handle *rid_of; /* In place of the value. */
} argument;

typedef struct command {
    struct command *next;
    phase phase;
    handle *subject;
    bool creates; /* The result is the subject's RID. Otherwise that is the first argument. */
    GDExtensionConstStringNamePtr method;
    int count;
    argument arguments[];
} command;

typedef struct command_list {
    command *first, *last;
    size_t count;
} command_list;

typedef struct move {
    handle *subject;
    wbm_transform pose;
} move;

/* A zeroed one is empty. Moves overtake all commands. */
typedef struct command_buffer {
    command_list lists[SERVER_COUNT][PHASE_COUNT];
    LIST(move) moves;
} command_buffer;

/* Puts all of `from`, in the order of its phases, at the end of the first phase of `to`. */
void commands_hand_over(command_buffer *from, command_buffer *to);

typedef struct request {
    const char *method;
    argument arguments[GD_MOST_ARGUMENTS];
} request;

static inline const handle *same_handle(const handle *subject) { return subject; }
static inline argument handle_argument(const handle *subject) { return (argument){.rid_of = subject}; }
static inline argument value_argument(gd_value value) { return (argument){value}; }
#define ARGUMENT(value)                                                                                                \
    _Generic((value), handle *                                                                                         \
             : handle_argument, default                                                                                \
             : value_argument)(_Generic((value), handle *                                                              \
                                        : same_handle, GD_CONVERSIONS)(value))

handle *record_creation(command_buffer *commands, handle_kind kind, const request *call, int count);
void record_call(command_buffer *commands, handle *subject, const request *call, int count);

/* CREATE(commands, kind, "method", arguments...) gives a handle. RECORD(commands, handle, "method", arguments...) calls
 * a method that takes its RID first. An argument is what CALL takes, or a handle. */
#define CREATE(commands, kind, ...)                                                                                    \
    record_creation(commands, kind, &(request){GD_EACH(ARGUMENT, __VA_ARGS__)}, GD_COUNT(__VA_ARGS__))
#define RECORD(commands, subject, ...)                                                                                 \
    record_call(commands, subject, &(request){GD_EACH(ARGUMENT, __VA_ARGS__)}, GD_COUNT(__VA_ARGS__))

/* An instance or a body is in the world only from PHASE_SHOW to PHASE_HIDE or PHASE_FREE. */
void record_phase(command_buffer *commands, handle *subject, phase step);
void record_move(command_buffer *commands, handle *subject, wbm_transform pose);
