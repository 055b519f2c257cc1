#include "flags.h"
#include "setters.h"

#define OPTION(field) offsetof(struct options, field)
#define QUERY(field) OPTION(settings.query.field)
#define REPORT(field) OPTION(settings.report.field)

/* clang-format off */
const struct flag flags[] = {
    {"Reports", "top", ARG_NONE, NULL, set_report, REPORT_TOP, "Print the functions by weight"},
    {NULL, "text", ARG_NONE, NULL, set_report, REPORT_TOP, "The same as -top"},
    {NULL, "tags", ARG_NONE, NULL, set_report, REPORT_TAGS, "Print the weight of each label value"},
    {NULL, "list", ARG_FUNCTION_PATTERN, "RE", set_report, REPORT_LIST, "Print the source lines of the functions that match"},
    {NULL, "peek", ARG_FUNCTION_PATTERN, "RE", set_report, REPORT_PEEK, "Print the callers and callees of the functions that match"},
    {NULL, "folded", ARG_NONE, NULL, set_report, REPORT_FOLDED, "Print each call path with its weight"},
    {NULL, "crosstab", ARG_KEY, "KEY1,KEY2", set_report, REPORT_CROSSTAB, "Print a grid of two label keys"},
    {NULL, "check", ARG_NONE, NULL, set_report, REPORT_CHECK, "Print what may mislead in the profile"},
    {NULL, "output", ARG_FILE, "FILE", set_text, REPORT(output), "Write the report to a file, whole or not at all"},

    {"Form", "format", ARG_CHOICE, "text|json|csv", set_format, 0, "The form of the report"},
    {NULL, "cum", ARG_NONE, NULL, set_sort, 1, "Sort by cum"},
    {NULL, "flat", ARG_NONE, NULL, set_sort, 0, "Sort by flat, which is the default"},
    {NULL, "sort", ARG_CHOICE, "flat|cum", set_sort, 0, "The same by name"},
    {NULL, "at", ARG_FUNCTION, "NAME", set_text, REPORT(at), "Put the cursor on this function; -tags and -crosstab divide only its cum"},
    {NULL, "at_flat", ARG_NONE, NULL, set_switch, REPORT(at_flat), "They divide its flat"},
    {NULL, "invert", ARG_NONE, NULL, set_switch, REPORT(shape.inverted), "Call paths start at the leaf"},
    {NULL, "fold_recursion", ARG_NONE, NULL, set_switch, REPORT(shape.folded), "Call paths show a repeated call once"},
    {NULL, "nodecount", ARG_TEXT, "N", set_count, REPORT(node_count), "Print at most N rows; 0 for all"},
    {NULL, "nodefraction", ARG_TEXT, "F", set_fraction, REPORT(node_fraction), "In text, drop rows whose cum is below this share; 0.005 by default"},
    {NULL, "edgefraction", ARG_TEXT, "F", set_fraction, REPORT(edge_fraction), "In text, drop edges below this share; 0.001 by default"},
    {NULL, "trim", ARG_NONE, NULL, set_switch, REPORT(trim), "With =false, ignore the three flags above"},
    {NULL, "drop_negative", ARG_NONE, NULL, set_switch, REPORT(drop_negative), "Leave out rows with a negative weight"},
    {NULL, "unit", ARG_TEXT, "UNIT", set_text, REPORT(unit), "Print values in a unit such as ms or MB, or auto"},
    {NULL, "relative_percentages", ARG_NONE, NULL, set_switch, REPORT(relative_percentages), "Percentages are of the selection, not of the total"},
    {NULL, "compact_labels", ARG_NONE, NULL, set_switch, REPORT(compact_labels), "Leave out the lines that describe the profile"},

    {"Sample type", "sample_index", ARG_SAMPLE_TYPE, "TYPE", set_text, QUERY(sample_type), "The sample type, by name or by number from 0"},
    {NULL, "inuse_space", ARG_NONE, NULL, set_sample_type_by_name, 0, "Bytes in use"},
    {NULL, "inuse_objects", ARG_NONE, NULL, set_sample_type_by_name, 0, "Objects in use"},
    {NULL, "alloc_space", ARG_NONE, NULL, set_sample_type_by_name, 0, "Bytes allocated"},
    {NULL, "alloc_objects", ARG_NONE, NULL, set_sample_type_by_name, 0, "Objects allocated"},
    {NULL, "contentions", ARG_NONE, NULL, set_sample_type_by_name, 0, "Times that something had to wait"},
    {NULL, "total_delay", ARG_NONE, NULL, set_sample_type_by_name, 0, "Time spent waiting"},

    {"Granularity", "functions", ARG_NONE, NULL, set_granularity, GRANULARITY_FUNCTIONS, "A row for each function, which is the default"},
    {NULL, "filefunctions", ARG_NONE, NULL, set_granularity, GRANULARITY_FILEFUNCTIONS, "A row for each function in each file"},
    {NULL, "files", ARG_NONE, NULL, set_granularity, GRANULARITY_FILES, "A row for each file"},
    {NULL, "lines", ARG_NONE, NULL, set_granularity, GRANULARITY_LINES, "A row for each source line"},
    {NULL, "addresses", ARG_NONE, NULL, set_granularity, GRANULARITY_ADDRESSES, "A row for each address"},
    {NULL, "granularity", ARG_CHOICE, "functions|filefunctions|files|lines|addresses", set_granularity_by_name, 0, "The same by name"},
    {NULL, "noinlines", ARG_NONE, NULL, set_switch, QUERY(no_inlines), "Charge inlined code to the function that holds it"},
    {NULL, "showcolumns", ARG_NONE, NULL, set_switch, QUERY(show_columns), "Tell the columns of a line apart"},

    {"Filters, as in pprof", "focus", ARG_FUNCTION_PATTERN, "RE", set_text, QUERY(patterns[PATTERN_FOCUS]), "Keep samples with a frame that matches, by name or by path"},
    {NULL, "ignore", ARG_FUNCTION_PATTERN, "RE", set_text, QUERY(patterns[PATTERN_IGNORE]), "Drop samples with a frame that matches"},
    {NULL, "hide", ARG_FUNCTION_PATTERN, "RE", set_text, QUERY(patterns[PATTERN_HIDE]), "Remove the frames that match"},
    {NULL, "show", ARG_FUNCTION_PATTERN, "RE", set_text, QUERY(patterns[PATTERN_SHOW]), "Remove the frames that do not match"},
    {NULL, "show_from", ARG_FUNCTION_PATTERN, "RE", set_text, QUERY(patterns[PATTERN_SHOW_FROM]), "Start each stack at its outermost match"},
    {NULL, "prune_from", ARG_FUNCTION_PATTERN, "RE", set_text, QUERY(patterns[PATTERN_PRUNE_FROM]), "End each stack at its innermost match"},
    {NULL, "tagfocus", ARG_TAG, "[KEY=]RE", set_text, QUERY(patterns[PATTERN_TAGFOCUS]), "Keep samples with a label that matches, or is in a range such as 4kb:1mb"},
    {NULL, "tagignore", ARG_TAG, "[KEY=]RE", set_text, QUERY(patterns[PATTERN_TAGIGNORE]), "Drop those samples"},
    {NULL, "tagshow", ARG_KEY, "RE", set_text, QUERY(patterns[PATTERN_TAGSHOW]), "Show only the keys that match; no sample is dropped"},
    {NULL, "taghide", ARG_KEY, "RE", set_text, QUERY(patterns[PATTERN_TAGHIDE]), "Hide the keys that match"},
    {NULL, "tagroot", ARG_KEY, "KEY,...", set_text, QUERY(tagroot), "Add a frame for each key's value at the root"},
    {NULL, "tagleaf", ARG_KEY, "KEY,...", set_text, QUERY(tagleaf), "Add a frame for each key's value at the leaf"},

    {"Exact filters, which may repeat", "tag", ARG_TAG, "KEY=VALUE", set_filter, FILTER_TAG, "Keep this value; any of a key's values may hold, and every key must"},
    {NULL, "tag_range", ARG_KEY, "KEY=LOW:HIGH", set_filter, FILTER_TAG_RANGE, "Keep the numbers in this range, ends included"},
    {NULL, "untagged", ARG_KEY, "KEY", set_filter, FILTER_UNTAGGED, "Keep the samples that lack the key"},
    {NULL, "function", ARG_FUNCTION, "NAME", set_filter, FILTER_FUNCTION, "Keep samples that hold this function, or this row of any granularity"},
    {NULL, "skip_tag", ARG_TAG, "KEY=VALUE", set_skip_filter, FILTER_TAG, "Drop this value"},
    {NULL, "skip_tag_range", ARG_KEY, "KEY=LOW:HIGH", set_skip_filter, FILTER_TAG_RANGE, "Drop the numbers in this range"},
    {NULL, "skip_untagged", ARG_KEY, "KEY", set_skip_filter, FILTER_UNTAGGED, "Drop the samples that lack the key"},
    {NULL, "skip_function", ARG_FUNCTION, "NAME", set_skip_filter, FILTER_FUNCTION, "Drop samples that hold this function"},
    {NULL, "truncated", ARG_NONE, NULL, set_switch, QUERY(only_truncated), "Keep the stacks that seem cut off at a depth limit"},
    {NULL, "hide_runtime", ARG_NONE, NULL, set_switch, QUERY(hide_runtime), "Remove the Go runtime's frames"},

    {"Comparing", "scale", ARG_CHOICE, "none|duration|total|work", set_scale, 0, "How the base is scaled to the new side"},
    {NULL, "base_tag", ARG_TAG, "KEY=VALUE", set_base_tag, FILTER_TAG, "On the base side, keep this value in place of the key's filter"},
    {NULL, "base_only", ARG_TEXT, "FILTER=VALUE", set_for_side, FOR_BASE, "An exact filter, focus, ignore, tagfocus or tagignore for the base alone"},
    {NULL, "new_only", ARG_TEXT, "FILTER=VALUE", set_for_side, FOR_NEW, "The same for the new side"},

    {"Source code", "source_path", ARG_DIRECTORY, "DIR:...", set_text, QUERY(source_path), "Where to look for source files"},
    {NULL, "trim_path", ARG_DIRECTORY, "DIR:...", set_text, QUERY(trim_path), "Prefixes to take off recorded file names"},
    {NULL, "symbolize", ARG_TEXT, "MODE", set_nothing, 0, "Accepted for pprof's sake; names are always as recorded"},

    {FLAGS_FOR_START, "work", ARG_FILE, "FILE", set_text, OPTION(work), "Units of work for each value of a key: a table such as tenant,jobs"},
    {NULL, "work_metric", ARG_TEXT, "NAME", set_text, OPTION(work_metric), "The work is the rise of this Prometheus counter; -work is then a scrape from after the profile"},
    {NULL, "work_before", ARG_FILE, "FILE", set_text, OPTION(work_before), "The scrape from before it"},
    {NULL, "base_work", ARG_FILE, "FILE", set_text, OPTION(base_work), "The table of work for the base"},
    {NULL, "base", ARG_FILE, "FILE", set_text, OPTION(base), "Compare with this profile; a report subtracts it, as pprof does"},
    {NULL, "diff_base", ARG_FILE, "FILE", set_text, OPTION(diff_base), "The same, with percentages of the base"},
    {NULL, "normalize", ARG_NONE, NULL, set_switch, OPTION(normalize), "First scale the source to the base's total"},
    {NULL, "fail_above", ARG_TEXT, "PERCENT", set_gate, REPORT(fail_above), "Exit with 1 if a function's cum grew by more than this much of the base total, beyond noise"},
    {NULL, "keys", ARG_TEXT, "KEYS", set_text, OPTION(keys), "Play keys at start, in Vim's notation: 2j<Enter>"},
    {NULL, "screen", ARG_TEXT, "WxH", set_screen, OPTION(screen_width), "Print the screen as text and exit; needs no terminal"},
    {NULL, "screen_roles", ARG_NONE, NULL, set_switch, OPTION(screen_roles), "After that screen, print a letter for how each cell is styled"},
    {NULL, "ascii", ARG_NONE, NULL, set_switch, OPTION(ascii), "Draw in ASCII only"},
    {NULL, "help", ARG_NONE, NULL, set_switch, OPTION(help), "Print this help"},
    {NULL, "version", ARG_NONE, NULL, set_switch, OPTION(version), "Print the version"},
};
/* clang-format on */

const size_t flag_count = COUNT_OF(flags);
