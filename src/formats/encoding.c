#include "encoding.h"

#include "proftop/base/text.h"

enum encoding {
    UTF8,
    UTF16_LITTLE,
    UTF16_BIG,
    WINDOWS_1252,
};

static enum encoding detect(struct str bytes)
{
    if (str_starts(bytes, "\xff\xfe") || (bytes.len >= 2 && bytes.ptr[0] && !bytes.ptr[1]))
        return UTF16_LITTLE;
    if (str_starts(bytes, "\xfe\xff") || (bytes.len >= 2 && !bytes.ptr[0] && bytes.ptr[1]))
        return UTF16_BIG;
    uint32_t code;
    for (size_t len; bytes.len; bytes = str_tail(bytes, len))
        if ((len = utf8_decode(bytes, &code)) == 0)
            return WINDOWS_1252;
    return UTF8;
}

static uint32_t take_utf16_unit(struct str *bytes, enum encoding encoding)
{
    struct str pair = str_head(*bytes, 2);
    *bytes = str_tail(*bytes, 2);
    if (pair.len < 2)
        return 0xfffd;
    return (uint32_t)(uint8_t)pair.ptr[encoding == UTF16_LITTLE] << 8 |
           (uint8_t)pair.ptr[encoding == UTF16_BIG];
}

static uint32_t take_character(struct str *bytes, enum encoding encoding)
{
    static const uint16_t from_0x80[] = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
    uint32_t code = (uint8_t)bytes->ptr[0];
    if (encoding == UTF8 || encoding == WINDOWS_1252) {
        *bytes = str_tail(*bytes, encoding == UTF8 ? utf8_decode(*bytes, &code) : 1);
        return encoding == WINDOWS_1252 && code >= 0x80 && code < 0xa0 ? from_0x80[code - 0x80]
                                                                       : code;
    }
    code = take_utf16_unit(bytes, encoding);
    if (code < 0xd800 || code > 0xdfff)
        return code;
    uint32_t low = code < 0xdc00 ? take_utf16_unit(bytes, encoding) : 0;
    return low >= 0xdc00 && low <= 0xdfff ? 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00)
                                          : 0xfffd;
}

void encoding_to_utf8(struct str bytes, struct buf *out)
{
    enum encoding encoding = detect(bytes);
    for (uint32_t previous = 0, code; bytes.len; previous = code) {
        code = take_character(&bytes, encoding);
        if (code != 0xfeff && !(code == '\n' && previous == '\r'))
            utf8_encode(out, code == '\r' ? '\n' : code);
    }
}
