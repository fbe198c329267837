"""Reading the files that people have. A chart is read in steps, each of which takes only what the last one gives.

1. Cells: `content` turns bytes into sheets of cells (`cells`, `spanned`), or into JSON's nested data.
2. Blocks: `blocks` finds runs of lines, each a label with codes, in `grids`, `records` and `nested` data.
3. Labels: `hands` gives each label its chart rows, in the vocabulary of `labels` and `qualifiers`.
4. Meanings: `meanings` gives each code its play, from `--codes`, the `legend`, or the vocabulary of `plays`.

`assemble` puts those together. `q_tables` and `counts` share the first step and the vocabularies, and take the cells
as named `fields`.
"""
