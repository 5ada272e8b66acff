// Texts that are long enough to be indexed, shared between slices, and grown in place.
local text = std.join('', [['a', 'é', '漢', '🦀', ' '][i * i % 7 % 5] + i % 10 for i in std.range(0, 299)]);
local samples(s) = std.join('', [s[std.floor(std.length(s) * part / 7)] for part in [6, 2, 3, 5, 0]]);
local folded(step) =
  local result = std.foldl(function(state, i) [step(state[0], i), state[1] + samples(state[0])], std.range(1, 20), [text, '']);
  [std.length(result[0]), std.md5(result[0]), result[1]];
{
  slices: [samples(text[start:start + 250]) for start in [300, 200, 210, 0, 349]],
  inOrder: std.join('', [text[i] for i in std.range(0, 599)]) == text,
  folds: [
    folded(function(s, i) s[7:]),
    folded(function(s, i) 'ñ' + i + s),
    folded(function(s, i) std.join('→', [s, null, '' + i])),
    folded(function(s, i) '(%s·%d)' % [s, i]),
    folded(function(s, i) std.deepJoin(['«', [s], '»'])),
    folded(function(s, i) std.lines([s])),
    folded(function(s, i) std.splitLimit(s, '3', 1)[1]),
  ],
  twoLongParts: [std.md5(std.join('é', [text[:200], text])), std.md5('%s|%700s' % [text, text])],
  stepped: [text[1:40:2], text[::45], text[590::3], text[9:3:2], 'abcdefg'[1::3], text[0:12:1.5]],
  overlapping: [
    std.findSubstr('aaa', 'aaaaabaaaa'),
    std.findSubstr('éaéa', 'éaéaéaéaxéaéaé'),
    std.findSubstr('aabaa', 'aabaaabaabaabaaabaa'),
    std.findSubstr('é', 'ééaé'),
  ],
  ignoringCase: [
    std.equalsIgnoreCase(pair[0], pair[1])
    for pair in [[text, std.asciiUpper(text)], ['ÉéÉΣ', 'éÉéς'], ['ÉÉ', 'éè'], ['K', 'k'], ['é', 'éa'], ['ß', 'ss']]
  ],
}
