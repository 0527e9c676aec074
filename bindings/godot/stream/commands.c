#include "stream/commands.h"

static void append(command_list *list, command_list more) {
    if (!more.count) return;
    *(list->last ? &list->last->next : &list->first) = more.first;
    list->last = more.last;
    list->count += more.count;
}

void commands_hand_over(command_buffer *from, command_buffer *to) {
    for (server kind = 0; kind < SERVER_COUNT; kind++) {
        for (phase step = 0; step < PHASE_COUNT; step++) {
            append(&to->lists[kind][0], from->lists[kind][step]);
            from->lists[kind][step] = (command_list){0};
        }
    }
    for (size_t i = 0; i < from->moves.count; i++) PUSH(&to->moves, from->moves.items[i]);
    from->moves.count = 0;
}

static command *add(command_buffer *commands, handle *subject, phase step, const request *call, int count) {
    command *made = new_zeroed(1, sizeof *made + (size_t)count * sizeof(argument));
    *made = (command){.phase = step, subject, .method = call ? gd_name(call->method) : NULL, count};
    for (int i = 0; call && i < count; i++) made->arguments[i] = call->arguments[i];
    append(&commands->lists[server_of(subject)][step], (command_list){made, made, 1});
    return made;
}

handle *record_creation(command_buffer *commands, handle_kind kind, const request *call, int count) {
    handle *made = NEW(handle);
    made->kind = kind;
    add(commands, made, PHASE_MAKE, call, count)->creates = true;
    return made;
}

void record_call(command_buffer *commands, handle *subject, const request *call, int count) {
    add(commands, subject, PHASE_MAKE, call, count);
}

void record_phase(command_buffer *commands, handle *subject, phase step) { add(commands, subject, step, NULL, 0); }

void record_move(command_buffer *commands, handle *subject, wbm_transform pose) {
    PUSH(&commands->moves, (move){subject, pose});
}
