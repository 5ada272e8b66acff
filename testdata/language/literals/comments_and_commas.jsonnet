# A hash comment.
// A slash comment.
local add(a, b,) = a /* inline */ + b;  // Trailing commas are allowed in every list.
{
  /* Several
     lines, // with another marker inside. */
  call: add(1, 2,),
  array: [1, 2,],
  comprehension: [x, for x in [1]],
  object_comprehension: { [k]: 1, for k in ['a'] },
  markers_in_strings: '# // /* */',
  keyword_prefixes: { iffy: 1, local_: 2, selfish: 3, _: null },
}
