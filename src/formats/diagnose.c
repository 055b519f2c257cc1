#include "diagnose.h"

#include "proftop/base/text.h"

static const struct {
    const char *signature, *cause, *hint;
} signatures[] = {
    {"\xff\xfe", "it was rewritten as UTF-16 text, as PowerShell's > does",
     "the bytes are lost; download it again with curl -o FILE"},
    {"\xfe\xff", "it was rewritten as UTF-16 text",
     "the bytes are lost; download it again with curl -o FILE"},
    {"\x1f\xef\xbf\xbd", "it was rewritten as UTF-8 text",
     "the bytes are lost; download it again with curl -o FILE"},
    {"PERFILE2", "it is a perf.data file", "convert it to pprof with perf_to_profile"},
    {"\177ELF", "it is an executable, not a profile", "name the profile that was taken from it"},
    {"\x28\xb5\x2f\xfd", "it is compressed with zstd", "unpack it: zstd -dc FILE | proftop -"},
    {"\x04\x22\x4d\x18", "it is compressed with LZ4", "unpack it: lz4 -dc FILE | proftop -"},
    {"BZh", "it is compressed with bzip2", "unpack it: bzip2 -dc FILE | proftop -"},
    {"\3757zXZ", "it is compressed with xz", "unpack it: xz -dc FILE | proftop -"},
    {"PK\3\4", "it is a zip archive", "unpack it, and name a profile inside"},
};

static bool is_text(struct str head)
{
    for (size_t i = 0; i < head.len; i++)
        if ((uint8_t)head.ptr[i] < '\t')
            return false;
    return true;
}

static bool is_html(struct str text)
{
    static const char *const starts[] = {"<!doctype html", "<html", "<head", "<body", "<a href"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        struct str start = str_of(starts[i]);
        if (str_equal_fold(str_head(text, start.len), start))
            return true;
    }
    return false;
}

static bool diagnose_text(struct str text, struct error *err)
{
    text = str_trim(str_tail(text, str_starts(text, "\xef\xbb\xbf") ? 3 : 0));
    if (is_html(text)) {
        error_set(err, "it is an HTML page, not a profile");
        return error_hint(
            err, "a sign-in page or a proxy may have answered; check the URL and the credentials");
    }
    struct str line;
    str_cut(text, '\n', &line, &text);
    line = str_trim(line);
    struct str shown = text_head(line, 120, CHARSET_UTF8);
    error_set(err, "it is text, not a pprof profile: \"%.*s%s\"", STR_ARG(shown),
              shown.len < line.len ? "..." : "");
    if (text.len == 0)
        return error_hint(
            err, "this may be a server's error reply; fix that, and fetch the profile again");
    return error_hint(
        err, "proftop reads the protobuf form; from Go, fetch it without debug=1 or debug=2");
}

bool diagnose_unknown(struct str head, struct error *err)
{
    if (head.len == 0) {
        error_set(err, "the file is empty");
        return error_hint(
            err, "the profiler may not have been stopped; Go writes a CPU profile only then");
    }
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        if (str_starts(head, signatures[i].signature)) {
            error_set(err, "%s", signatures[i].cause);
            return error_hint(err, "%s", signatures[i].hint);
        }
    }
    if (str_starts(head, "go 1.") && str_find(str_head(head, 16), STR(" trace")) != STR_NOT_FOUND) {
        error_set(err, "it is a Go execution trace, not a profile");
        return error_hint(err, "open it with go tool trace, or fetch /debug/pprof/profile");
    }
    if (str_starts(str_tail(head, 257), "ustar")) {
        error_set(err, "it is a tar archive");
        return error_hint(err, "unpack it, and name a profile inside");
    }
    if (is_text(head))
        return diagnose_text(head, err);
    error_set(err, "it is binary data in no format that proftop knows");
    return error_hint(err, "give a pprof profile, gzipped or not");
}

void diagnose_line_ends(struct str head, struct error *err)
{
    size_t line_feeds = 0;
    for (size_t i = 0; i < head.len; i++) {
        if (head.ptr[i] != '\n')
            continue;
        if (i == 0 || head.ptr[i - 1] != '\r')
            return;
        line_feeds++;
    }
    if (line_feeds == 0 || is_text(head) || str_starts(head, "\xff\xfe"))
        return;
    error_set(err, "a terminal turned each LF in it into CRLF");
    error_hint(
        err, "copy it again without a terminal: leave -t out of ssh, docker exec or kubectl exec");
}
