#include "matcher.h"

#include "shardstone/text.h"

enum { EXCERPT_BYTES = 48 };

const struct syntax_node *syntax_find(const struct syntax_node *commands, struct span name)
{
    for (const struct syntax_node *command = commands; command->name; command++)
        if (span_equals(name, command->name)) return command;
    return NULL;
}

static void keep_farthest(struct scanner *farthest, const struct scanner *failed)
{
    if (!failed->fault) return;
    if (!farthest->fault || failed->next > farthest->next ||
        (failed->next == farthest->next && failed->fault > farthest->fault))
        *farthest = *failed;
}

static void expect_children(struct scanner *in, const char *fault, const struct syntax_node *node)
{
    struct buffer names = { 0 };
    for (const struct syntax_node *child = node->children; child && child->name; child++) {
        if (child != node->children) buffer_printf(&names, "%s", child[1].name ? ", " : " or ");
        syntax_write_name(child, &names);
    }
    scan_fail(in, fault, "Expected %s", names.length ? (const char *)names.bytes : "nothing more");
    buffer_free(&names);
}

/* `text` follows what `node` took. */
static bool match_rest(const struct syntax_node *node, const char *text, struct match *match,
                       struct scanner *farthest)
{
    struct scanner rest = { .next = text };
    scan_spaces(&rest);
    if (!*rest.next && node->run) return true;

    for (const struct syntax_node *child = node->children; *rest.next && child && child->name; child++) {
        ASSERT(match->count < ARGUMENTS_MAX);
        struct scanner in = { .next = rest.next };
        if (scan_argument(&in, child, &match->arguments[match->count++]) &&
            match_rest(child, in.next, match, farthest))
            return true;
        match->count--;
        keep_farthest(farthest, &in);
    }
    struct scanner unmatched = { .next = text };
    expect_children(&unmatched, rest.next, node);
    keep_farthest(farthest, &unmatched);
    return false;
}

static void write_failure(const struct scanner *failed, struct buffer *error)
{
    if (!*failed->fault) {
        buffer_printf(error, "%s at the end", failed->problem);
        return;
    }
    char excerpt[EXCERPT_BYTES];
    text_copy(excerpt, sizeof excerpt, failed->fault);
    buffer_printf(error, "%s at \"%s%s\"", failed->problem, excerpt,
                  failed->fault[strlen(excerpt)] ? "..." : "");
}

bool syntax_match(const struct syntax_node *command, const char *text, struct match *match,
                  struct buffer *error)
{
    struct scanner farthest = { .next = text };
    *match = (struct match){ .arguments[0].node = command, .count = 1 };
    if (match_rest(command, text, match, &farthest)) return true;
    ASSERT(farthest.fault);
    write_failure(&farthest, error);
    return false;
}

const struct argument *match_find(const struct match *match, const char *name)
{
    /* The first is the command's own name, which an argument may share. */
    for (unsigned i = 1; i < match->count; i++)
        if (strcmp(match->arguments[i].node->name, name) == 0) return &match->arguments[i];
    return NULL;
}

void syntax_write_name(const struct syntax_node *node, struct buffer *out)
{
    buffer_printf(out, node->kind == SYNTAX_LITERAL ? "%s" : "<%s>", node->name);
}

void syntax_write_usage(const struct syntax_node *node, struct buffer *out)
{
    syntax_write_name(node, out);
    if (!node->children) return;
    const char *brackets = node->run ? "[]" : node->children[1].name ? "()" : "";
    buffer_printf(out, " %.1s", brackets);
    for (const struct syntax_node *child = node->children; child->name; child++) {
        if (child != node->children) buffer_printf(out, " | ");
        syntax_write_usage(child, out);
    }
    if (*brackets) buffer_printf(out, "%c", brackets[1]);
}
