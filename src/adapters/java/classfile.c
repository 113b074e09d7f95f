/* The format is in chapter 4 of the Java Virtual Machine Specification. */
#include "adapters/java/classfile.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OWNER_TYPE "Ljava/util/concurrent/ForkJoinWorkerThread;"
#define BEFORE_TYPE "(L" TASK_CLASS ";Ljava/lang/Class;JILjava/lang/Object;)J"
#define AFTER_TYPE "(L" TASK_CLASS ";JII)V"

enum { UTF8 = 1, LONG = 5, DOUBLE, CLASS, FIELD = 9, METHOD, NAME_AND_TYPE = 12, LAST_TAG = 20 };
enum {
    PRIVATE = 0x2,
    ACCESS = 0x7,
    STATIC = 0x8,
    TRANSIENT = 0x80,
    NATIVE = 0x100,
    ABSTRACT = 0x400,
    SYNTHETIC = 0x1000
};
enum {
    ACONST_NULL = 1,
    ICONST_0 = 3,
    LCONST_0 = 9,
    ILOAD = 21,
    LLOAD,
    ALOAD = 25,
    ISTORE = 54,
    LSTORE,
    DUP = 89,
    IRETURN = 172,
    RETURN = 177,
    GETFIELD = 180,
    PUTFIELD,
    INVOKEVIRTUAL,
    INVOKESPECIAL,
    INVOKESTATIC,
};
enum { NAME_SIZE = 512, MOST_CONSTANTS = UINT16_MAX };

/* A part of the new class, as it is written. */
typedef struct {
    FILE *out;
    char *bytes;
    size_t size;
    unsigned count;
} Part;

typedef struct {
    const char *name;
    const unsigned char *at, *end;
    const unsigned char *constants[MOST_CONSTANTS]; /* the old ones */
    Part pool, fields, methods;
    bool cut_short;
} Editor;

static unsigned take(Editor *editor, size_t size) {
    unsigned number = 0;
    editor->cut_short |= size > (size_t)(editor->end - editor->at);
    for (size_t i = 0; i < size && !editor->cut_short; i++)
        number = number << 8 | *editor->at++;
    return number;
}

static void put(FILE *out, size_t number, int size) {
    while (size--)
        fputc((int)(number >> 8 * size & UINT8_MAX), out);
}

/* Copies what has been read since `from`. */
static void copy(const Editor *editor, const unsigned char *from, FILE *out) {
    fwrite(from, 1, (size_t)(editor->at - from), out);
}

/* ---- Constants ---- */

static void read_pool(Editor *editor) {
    static const uint8_t sizes[LAST_TAG + 1] = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4,
                                                4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    editor->pool.count = take(editor, 2);
    const unsigned char *start = editor->at;
    for (unsigned i = 1; i < editor->pool.count && !editor->cut_short; i++) {
        editor->constants[i] = editor->at;
        const unsigned tag = take(editor, 1);
        editor->cut_short |= tag > LAST_TAG || (tag != UTF8 && !sizes[tag]);
        take(editor, tag == UTF8 ? take(editor, 2) : sizes[tag % sizeof sizes]);
        i += tag == LONG || tag == DOUBLE;
    }
    copy(editor, start, editor->pool.out);
}

static void read_text(const Editor *editor, unsigned index, char text[NAME_SIZE]) {
    const unsigned char *constant = index < MOST_CONSTANTS ? editor->constants[index] : NULL;
    const bool is_text = constant && !editor->cut_short && *constant == UTF8;
    snprintf(text, NAME_SIZE, "%.*s", is_text ? constant[1] << 8 | constant[2] : 0,
             is_text ? (const char *)constant + 3 : "");
}

static unsigned add_text(Editor *editor, const char *text) {
    put(editor->pool.out, UTF8, 1);
    put(editor->pool.out, strlen(text), 2);
    fputs(text, editor->pool.out);
    return editor->pool.count++;
}

static unsigned add_constant(Editor *editor, unsigned tag, unsigned first, unsigned second) {
    put(editor->pool.out, tag, 1);
    put(editor->pool.out, first, 2);
    if (tag != CLASS)
        put(editor->pool.out, second, 2);
    return editor->pool.count++;
}

/* An instruction that names a field or a method. */
static void put_member(Editor *editor, FILE *code, unsigned opcode, const char *class_name,
                       const char *name, const char *type) {
    const unsigned owner = add_constant(editor, CLASS, add_text(editor, class_name), 0);
    const unsigned name_index = add_text(editor, name);
    const unsigned member = add_constant(editor, NAME_AND_TYPE, name_index, add_text(editor, type));
    put(code, opcode, 1);
    put(code, add_constant(editor, opcode < INVOKEVIRTUAL ? FIELD : METHOD, owner, member), 2);
}

/* A field or a method, up to its attributes. */
static void declare(Editor *editor, Part *part, unsigned flags, const char *name, const char *type,
                    unsigned attributes) {
    put(part->out, flags, 2);
    put(part->out, add_text(editor, name), 2);
    put(part->out, add_text(editor, type), 2);
    put(part->out, attributes, 2);
    part->count++;
}

/* ---- The wrapper ---- */

/* Loads and returns come in this order for each type. */
static unsigned type_offset(char letter) {
    return letter == 'J'                    ? 1
           : letter == 'F'                  ? 2
           : letter == 'D'                  ? 3
           : letter == 'L' || letter == '[' ? 4
                                            : 0;
}

static void put_local(FILE *code, unsigned opcode, unsigned local) {
    put(code, opcode << 8 | local, 2);
}

/* Loads any `this` and the arguments, if `code` is not NULL. Returns how many locals they take. */
static unsigned put_arguments(FILE *code, const char *type, bool is_static) {
    unsigned local = 0;
    for (const char *at = type + is_static; *at && *at != ')'; at++) {
        const char letter = (char)(at == type ? 'L' : *at); /* the bracket stands for `this` */
        if (code)
            put_local(code, ILOAD + type_offset(letter), local);
        local += letter == 'J' || letter == 'D' ? 2 : 1;
        at += strspn(at, "[");
        at += *at == 'L' ? strcspn(at, ";") : 0;
    }
    return local;
}

static bool has_task_from_start(const Wrap *wrap) {
    return wrap->subject == SUBJECT_THIS || wrap->subject == SUBJECT_ARGUMENT;
}

static void put_task(FILE *code, const Wrap *wrap) {
    if (has_task_from_start(wrap))
        put_local(code, ALOAD, wrap->subject == SUBJECT_ARGUMENT);
    else
        put(code, ACONST_NULL, 1);
}

static void put_field(Editor *editor, FILE *code, const Wrap *wrap, const char *name,
                      const char *type) {
    if (!has_task_from_start(wrap)) {
        put(code, *type == 'J' ? LCONST_0 : ICONST_0, 1);
        return;
    }
    put_task(code, wrap);
    put_member(editor, code, GETFIELD, TASK_CLASS, name, type);
}

static void put_before(Editor *editor, FILE *code, const Wrap *wrap, unsigned token) {
    put_task(code, wrap);
    put_task(code, wrap);
    if (has_task_from_start(wrap))
        put_member(editor, code, INVOKEVIRTUAL, "java/lang/Object", "getClass",
                   "()Ljava/lang/Class;");
    put_field(editor, code, wrap, ID_FIELD, "J");
    put_field(editor, code, wrap, "status", "I");
    if (wrap->subject == SUBJECT_ARGUMENT) {
        put_local(code, ALOAD, 0);
        put_member(editor, code, GETFIELD, editor->name, "owner", OWNER_TYPE);
    } else {
        put(code, ACONST_NULL, 1);
    }
    put_member(editor, code, INVOKESTATIC, TASK_CLASS, wrap->before, BEFORE_TYPE);
    put_local(code, LSTORE, token);
    if (wrap->stores) {
        put_task(code, wrap);
        put_local(code, LLOAD, token);
        put_member(editor, code, PUTFIELD, TASK_CLASS, ID_FIELD, "J");
    }
}

/* The result stays on the stack, under the hook's arguments. */
static void put_after(Editor *editor, FILE *code, const Wrap *wrap, unsigned token,
                      char result_type) {
    const bool is_number = result_type == 'Z' || result_type == 'I';
    if (is_number) {
        put_local(code, ISTORE, token + 2);
        put_local(code, ILOAD, token + 2);
    }
    if (wrap->subject == SUBJECT_RESULT)
        put(code, DUP, 1);
    else
        put_task(code, wrap);
    if (wrap->before)
        put_local(code, LLOAD, token);
    else
        put(code, LCONST_0, 1);
    put_field(editor, code, wrap, "status", "I");
    if (is_number)
        put_local(code, ILOAD, token + 2);
    else
        put(code, ICONST_0, 1);
    put_member(editor, code, INVOKESTATIC, TASK_CLASS, wrap->after, AFTER_TYPE);
}

static void add_wrapper(Editor *editor, const Wrap *wrap, unsigned flags, const char *renamed,
                        const char *type) {
    enum { CODE_OVERHEAD = 12, HOOK_STACK = 8, OWN_LOCALS = 3 };
    char bytes[NAME_SIZE * 3];
    FILE *code = fmemopen(bytes, sizeof bytes, "w");
    const char *result = strchr(type, ')');
    if (!code || !result) {
        editor->cut_short = true;
        return;
    }
    const bool is_static = flags & STATIC;
    const unsigned locals = put_arguments(NULL, type, is_static);
    if (wrap->before)
        put_before(editor, code, wrap, locals);
    put_arguments(code, type, is_static);
    put_member(editor, code, is_static ? INVOKESTATIC : INVOKESPECIAL, editor->name, renamed, type);
    if (wrap->after)
        put_after(editor, code, wrap, locals, result[1]);
    put(code, result[1] == 'V' ? RETURN : IRETURN + type_offset(result[1]), 1);
    const size_t size = (size_t)ftell(code);
    fclose(code);

    FILE *out = editor->methods.out;
    declare(editor, &editor->methods, flags, wrap->method, type, 1);
    put(out, add_text(editor, "Code"), 2);
    put(out, CODE_OVERHEAD + size, 4);
    put(out, locals + HOOK_STACK, 2);
    put(out, locals + OWN_LOCALS, 2);
    put(out, size, 4);
    fwrite(bytes, 1, size, out);
    put(out, 0, 4); /* no handlers, and no attributes */
}

/* ---- The class ---- */

typedef struct {
    unsigned flags, attributes;
    char name[NAME_SIZE], type[NAME_SIZE];
    const unsigned char *start, *rest; /* the second is at its first attribute */
} Member;

static void read_member(Editor *editor, Member *member) {
    member->start = editor->at;
    member->flags = take(editor, 2);
    read_text(editor, take(editor, 2), member->name);
    read_text(editor, take(editor, 2), member->type);
    member->attributes = take(editor, 2);
    member->rest = editor->at;
    for (unsigned i = 0; i < member->attributes; i++) {
        take(editor, 2);
        take(editor, take(editor, 4));
    }
}

/* Returns a field that the wrappers need and the class lacks, or NULL. */
static const char *copy_fields(Editor *editor, const Wrap *wraps) {
    const bool is_task = strcmp(editor->name, TASK_CLASS) == 0;
    const char *lacking = is_task ? "status" : NULL;
    for (const Wrap *wrap = wraps; wrap->method; wrap++)
        lacking = wrap->subject == SUBJECT_ARGUMENT && strcmp(wrap->class_name, editor->name) == 0
                      ? "owner"
                      : lacking;
    editor->fields.count = take(editor, 2);
    for (unsigned i = 0; i < editor->fields.count; i++) {
        Member field;
        read_member(editor, &field);
        copy(editor, field.start, editor->fields.out);
        if (lacking && strcmp(field.name, lacking) == 0 &&
            strcmp(field.type, is_task ? "I" : OWNER_TYPE) == 0)
            lacking = NULL;
    }
    if (is_task)
        declare(editor, &editor->fields, TRANSIENT | SYNTHETIC, ID_FIELD, "J", 0);
    return lacking;
}

static bool has_subject(const Member *method, Subject subject) {
    switch (subject) {
    case SUBJECT_THIS:
        return !(method->flags & STATIC);
    case SUBJECT_ARGUMENT:
        return !(method->flags & STATIC) && strstr(method->type, "(L" TASK_CLASS ";");
    case SUBJECT_RESULT:
        return strstr(method->type, ")L" TASK_CLASS ";");
    case SUBJECT_NONE:
        break;
    }
    return true;
}

static bool applies(const Editor *editor, const Wrap *wrap, const Member *method) {
    return strcmp(wrap->class_name, editor->name) == 0 && strcmp(wrap->method, method->name) == 0 &&
           !(method->flags & (NATIVE | ABSTRACT)) && has_subject(method, wrap->subject);
}

/* Returns a required method that the class lacks, or NULL. */
static const char *wrap_methods(Editor *editor, const Wrap *wraps) {
    uint64_t found = 0;
    for (unsigned count = take(editor, 2); count > 0; count--) {
        Member method;
        read_member(editor, &method);
        const Wrap *wrap = wraps;
        while (wrap->method && !applies(editor, wrap, &method))
            wrap++;
        if (!wrap->method) {
            copy(editor, method.start, editor->methods.out);
            editor->methods.count++;
            continue;
        }
        char renamed[NAME_SIZE];
        snprintf(renamed, sizeof renamed, "wsviz$%s", wrap->method);
        declare(editor, &editor->methods, (method.flags & ~(unsigned)ACCESS) | PRIVATE | SYNTHETIC,
                renamed, method.type, method.attributes);
        copy(editor, method.rest, editor->methods.out);
        add_wrapper(editor, wrap, method.flags, renamed, method.type);
        found |= UINT64_C(1) << (wrap - wraps);
    }
    for (const Wrap *wrap = wraps; wrap->method; wrap++) {
        if (wrap->required && strcmp(wrap->class_name, editor->name) == 0 &&
            !(found >> (wrap - wraps) & 1))
            return wrap->method;
    }
    return NULL;
}

/* Wraps may share a hook, and only the first of them declares it. */
static void add_hook(Editor *editor, const Wrap *wraps, const Wrap *wrap, const char *hook,
                     const char *type) {
    if (!hook)
        return;
    for (const Wrap *earlier = wraps; earlier < wrap; earlier++) {
        if ((earlier->before && strcmp(earlier->before, hook) == 0) ||
            (earlier->after && strcmp(earlier->after, hook) == 0))
            return;
    }
    declare(editor, &editor->methods, STATIC | NATIVE | SYNTHETIC, hook, type, 0);
}

static void add_hooks(Editor *editor, const Wrap *wraps) {
    for (const Wrap *wrap = wraps; wrap->method; wrap++) {
        add_hook(editor, wraps, wrap, wrap->before, BEFORE_TYPE);
        add_hook(editor, wraps, wrap, wrap->after, AFTER_TYPE);
    }
}

static bool open_part(Part *part) {
    return (part->out = open_memstream(&part->bytes, &part->size));
}

static void put_part(FILE *out, Part *part) {
    fflush(part->out);
    put(out, part->count, 2);
    fwrite(part->bytes, 1, part->size, out);
}

static const char *edit(Editor *editor, const Wrap *wraps, FILE *out) {
    const unsigned char *start = editor->at;
    take(editor, 8); /* the magic number and the version */
    copy(editor, start, out);
    read_pool(editor);
    const unsigned char *heading = editor->at;
    take(editor, 6);
    take(editor, 2 * take(editor, 2)); /* its interfaces */
    const size_t heading_size = (size_t)(editor->at - heading);
    const char *field = copy_fields(editor, wraps);
    const char *method = wrap_methods(editor, wraps);
    if (strcmp(editor->name, TASK_CLASS) == 0)
        add_hooks(editor, wraps);

    put_part(out, &editor->pool);
    fwrite(heading, 1, heading_size, out);
    put_part(out, &editor->fields);
    put_part(out, &editor->methods);
    fwrite(editor->at, 1, (size_t)(editor->end - editor->at), out);
    return editor->cut_short || editor->pool.count > MOST_CONSTANTS ? "a known format"
           : field                                                  ? field
                                                                    : method;
}

const char *classfile_wrap(const char *name, ClassFile original, const Wrap *wraps,
                           ClassFile *wrapped) {
    Editor *editor = calloc(1, sizeof *editor);
    if (!editor)
        return "memory";
    editor->name = name;
    editor->at = original.bytes;
    editor->end = original.bytes + original.size;
    Part whole = {0};
    Part *parts[] = {&whole, &editor->pool, &editor->fields, &editor->methods};
    const bool ready =
        open_part(parts[0]) && open_part(parts[1]) && open_part(parts[2]) && open_part(parts[3]);
    const char *lacking = ready ? edit(editor, wraps, whole.out) : "memory";
    for (size_t i = 0; i < sizeof parts / sizeof(Part *); i++) {
        if (parts[i]->out && fclose(parts[i]->out) != 0)
            lacking = "memory";
        if (i > 0 || lacking)
            free(parts[i]->bytes);
    }
    free(editor);
    *wrapped = (ClassFile){(unsigned char *)whole.bytes, whole.size};
    return lacking;
}
