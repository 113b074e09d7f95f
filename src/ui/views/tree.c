/* The tree view: a small run's whole tree, or a large one folded to what its steals created. */
#include "model/tree.h"

#include "ui/views/widgets.h"

#include <stdlib.h>

static Colour colour_of(int worker) {
    return lineage_colour((uint32_t)worker % (LINEAGE_COLOURS + 1));
}

/* ---- Whole ---- */

/* Where a node goes. The leaves are numbered from the left, and a node is as wide as the leaves
 * under it. `next` is the first of them that no child has been given yet. */
typedef struct {
    int first, leaves, next, depth;
} NodePlace;

typedef struct {
    const Scene *scene;
    Pane pane;
    const TreeNode *nodes;
    const NodePlace *places;
    int leaves, pitch;
} Layout;

static int lay_out(const TreeNode *nodes, NodePlace *places, int count, int *depth) {
    for (int i = count - 1; i >= 0; i--) {
        places[i].leaves = larger(places[i].leaves, 1);
        if (nodes[i].parent >= 0)
            places[nodes[i].parent].leaves += places[i].leaves;
    }
    int leaves = 0;
    for (int i = 0; i < count; i++) {
        int *next = nodes[i].parent < 0 ? &leaves : &places[nodes[i].parent].next;
        places[i].first = places[i].next = *next;
        *next += places[i].leaves;
        places[i].depth = nodes[i].parent < 0 ? 0 : places[nodes[i].parent].depth + 1;
        *depth = larger(*depth, places[i].depth + 1);
    }
    return larger(leaves, 1);
}

static Pane room_of(const Layout *layout, int node) {
    const NodePlace *place = &layout->places[node];
    const int left = place->first * layout->pane.width / layout->leaves;
    const int right = (place->first + place->leaves) * layout->pane.width / layout->leaves;
    return pane_part(layout->pane, left, place->depth * layout->pitch, larger(right - left, 1),
                     larger(layout->pitch - 1, 1));
}

static int middle_of(const Layout *layout, int node) {
    const NodePlace *place = &layout->places[node];
    return (2 * place->first + place->leaves) * layout->pane.width / (2 * layout->leaves);
}

static void draw_edge(const Layout *layout, int node) {
    const TreeNode *child = &layout->nodes[node];
    const int y = layout->places[node].depth * layout->pitch - 1;
    const int from = middle_of(layout, child->parent);
    const int to = middle_of(layout, node);
    const Style style = child->critical ? bold(COLOUR_PLAIN) : plain(COLOUR_BORDER);
    for (int x = smaller(from, to) + 1; x < larger(from, to); x++) {
        const Cell *cell = pane_cell(layout->pane, x, y);
        if (cell && (cell->character == ' ' || (child->critical && cell->character == L'─')))
            put_glyph(layout->pane, x, y, style, child->critical ? L'━' : L'─');
    }
    put_glyph(layout->pane, from, y, style, from == to ? L'│' : L'┴');
    if (child->task.stolen)
        put_glyph(layout->pane, to, y, bold(COLOUR_STEAL), L'▼');
    else if (from != to)
        put_glyph(layout->pane, to, y, style, to < from ? L'╭' : L'╮');
}

static Phrase result_of(const Task *task, int width) {
    if (task->ending == END_FAILED || task->ending == END_CANCELLED)
        return phrase(task->ending == END_FAILED ? "failed" : "cancel");
    if (task->ending == END_PLAIN)
        return phrase("done");
    const Phrase full = phrase("=%s", result_text(task->ending, task->result, true).text);
    return text_width(full.text) <= width || task->ending != END_UNSIGNED
               ? full
               : phrase("=%s", in_short(task->result).text);
}

static void draw_node(const Layout *layout, int index) {
    const TreeNode *node = &layout->nodes[index];
    const Task *task = &node->task;
    const Tape *tape = layout->scene->cursor->tape;
    const Pane room = room_of(layout, index);
    const Colour colour = task->begun ? colour_of(task->worker) : COLOUR_MUTED;
    const Phrase who =
        task->begun ? phrase("%sW%d ", node->critical ? "*" : "", task->worker) : phrase("%s", "");
    Phrase text = phrase("%s%s", who.text, label_of(tape, &task->label, true).text);
    if (text_width(text.text) >= room.width)
        text = task->label.size ? phrase("%s%s", who.text, in_short(task->label.size).text) : who;
    if (text_width(text.text) >= room.width)
        text = node->critical ? phrase("*")
               : task->begun  ? phrase("%d", task->worker % 10)
                              : phrase(".");
    const bool root = node->parent < 0;
    put_landmark(room, centred(room, text.text), 0,
                 task->begun && !node->done ? filled(colour) : bold(colour), text.text,
                 root ? LANDMARK_ROOT : LANDMARK_NONE);
    const Phrase result = result_of(task, room.width - 1);
    if (node->done && text_width(result.text) < room.width)
        put_landmark(room, centred(room, result.text), 1,
                     plain(task->ending == END_FAILED ? COLOUR_STEAL : COLOUR_MUTED), result.text,
                     root ? LANDMARK_ROOT_RESULT : LANDMARK_NONE);
    mark_task(pane_row(room, 0), layout->scene, task);
}

static void draw_whole(Pane pane, const Scene *scene) {
    int count = 0;
    int depth = 1;
    TreeNode *nodes = tree_read(scene->cursor->tape, cursor_position(scene->cursor), &count);
    NodePlace *places = allocate((size_t)count, sizeof *places);
    const int leaves = lay_out(nodes, places, count, &depth);
    const Pane caption = take_top(&pane, pane.height > 8);
    const Layout layout = {scene,  pane,   nodes,
                           places, leaves, clamped((pane.height + 1) / depth, 1, 3)};
    put_text(
        caption, 0, 0, plain(COLOUR_MUTED),
        depth > pane.height
            ? phrase("The top %d of %d levels.  * critical path  digit: worker", pane.height, depth)
                  .text
            : "* critical path  ▼ stolen  = result  colour, digit: worker  filled: not done");
    /* The critical path goes last, so that nothing covers it. */
    for (int critical = false; critical <= true; critical++) {
        for (int i = 0; i < count; i++) {
            if (nodes[i].critical != critical || places[i].depth * layout.pitch >= pane.height)
                continue;
            if (nodes[i].parent >= 0 && layout.pitch > 1)
                draw_edge(&layout, i);
            draw_node(&layout, i);
        }
    }
    free(places);
    free(nodes);
}

/* ---- Folded ---- */

static void draw_piece(Pane row, const Scene *scene, const Steal *steal, int depth) {
    const Task *alive = tasks_find(&scene->cursor->state.tasks, steal->task);
    const bool running = alive && alive->location != AT_FINISHED;
    int x = smaller(2 * depth, row.width / 3);
    x = put_text(row, x, 0, plain(COLOUR_STEAL), "└▶ ");
    x = put_text(row, x, 0,
                 running ? filled(colour_of(steal->thief)) : bold(colour_of(steal->thief)),
                 phrase("W%d", steal->thief).text);
    x = put_text(row, x + 1, 0, plain(running ? COLOUR_PLAIN : COLOUR_MUTED),
                 task_text(scene->cursor->tape, &steal->label, larger(row.width - x - 18, 4)).text);
    put_text(row, x + 1, 0, plain(COLOUR_MUTED),
             phrase("from W%d%s", steal->victim, running ? "" : ", done").text);
}

/* Each stolen piece is under the piece that it was stolen from. */
static void draw_folded(Pane pane, const Scene *scene) {
    const Tape *tape = scene->cursor->tape;
    const Facts *facts = &scene->cursor->state.facts;
    const int count = (int)steals_until(tape, facts->position);
    NodePlace *places = allocate((size_t)count + 1, sizeof *places); /* `leaves` counts rows here */
    for (int piece = count; piece > 0; piece--)
        places[tape->steals.items[piece - 1].from_piece].leaves += ++places[piece].leaves;
    for (int piece = 1; piece <= count; piece++) {
        NodePlace *parent = &places[tape->steals.items[piece - 1].from_piece];
        places[piece] =
            (NodePlace){parent->next, places[piece].leaves, parent->next + 1, parent->depth + 1};
        parent->next += places[piece].leaves;
    }
    put_text(take_top(&pane, 1), 0, 0, bold(COLOUR_PLAIN),
             phrase("Folded to the %s that steals created. ↑↓ scroll.",
                    count_of((uint64_t)count, "piece").text)
                 .text);
    if (facts->summary.longest_work)
        put_text(take_bottom(&pane, pane.height > 8), 0, 0, plain(COLOUR_MUTED),
                 phrase("Longest task: %s, %s", label_of(tape, &facts->summary.longest, true).text,
                        duration(facts->summary.longest_work, tape->heading.clock).text)
                     .text);
    const int centre = scene->settings.row == NOBODY ? places[count].first : scene->settings.row;
    const int top = first_shown(centre, count, pane.height);
    for (int piece = 1; piece <= count; piece++) {
        if (places[piece].first >= top && places[piece].first < top + pane.height)
            draw_piece(pane_row(pane, places[piece].first - top), scene,
                       &tape->steals.items[piece - 1], places[piece].depth - 1);
    }
    free(places);
}

static void draw_tree(Pane pane, const Scene *scene) {
    pane = pane_inset(pane);
    (tree_is_small(scene->cursor->tape) ? draw_whole : draw_folded)(pane, scene);
}

const View tree_view = {"tree", draw_tree, .move_row = move_among_steals};
