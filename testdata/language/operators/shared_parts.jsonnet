// Long comparisons are remembered, and short ones are made again.
local row = std.range(1, 100), table = { ['k' + i]: i for i in row };
local text = std.join(',', std.map(std.toString, std.range(1, 1200)));
local twice(question) = [question(), question()];
local doubled(leaf) = std.foldl(function(half, _) [half, half], std.range(1, 10), leaf);
{
  itself: twice(function() [table == table, row == row, row < row, row <= row]),
  copies: twice(function() [table == table + {}, row == std.range(1, 100), doubled(1) == doubled(1)]),
  late_difference: twice(function() [table == table { k99: 0 }, row + [1] == row + [2], doubled(1) < doubled(2)]),
  slices: twice(function() [row[:80] == row[:80], row[:80] == row[1:81], row[:80] < row, row < row[:80]]),
  longer_slices: local other = row[:90] + [0] + row[91:]; [row[:n] == other[:n] for n in [80, 95, 80, 95]],
  order_and_equality: local low = row + [1], high = row + [2]; twice(function() [high == low, high < low, low < high]),
  texts: local same = text[:9] + text[9:], other = text[:std.length(text) - 1] + 'x'; twice(function() [text == same, text == other]),
  unread: local a = row + [1, error 'unread'], b = row + [2, error 'unread']; twice(function() a == b),
}
