/* Characters as cells. Views write Unicode; on an ASCII terminal each glyph has a stand-in. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* What to show for a character: itself, its ASCII stand-in, or '?'. Never a control character. */
uint32_t glyph_for(uint32_t character, bool ascii);

/* 0, 1 or 2 columns, for a result of glyph_for(). */
int glyph_width(uint32_t glyph);

/* A Braille pattern. */
static inline bool glyph_is_dots(uint32_t glyph)
{
    return glyph >= U'⠀' && glyph <= U'⣿';
}

/* Part of a bar or a graph, which reverse video would turn inside out. */
static inline bool glyph_is_block(uint32_t glyph)
{
    return (glyph >= U'▀' && glyph <= U'▟') || glyph_is_dots(glyph);
}
