// Only a slice of each string and array is kept, and later text may take the address of earlier.
local churn(n) = std.length(std.range(1, 20000)) - 20000 + n;
local pieces = [
  local text = std.repeat('é' + i + '€', 100), numbers = std.range(i, i + 100);
  [text[100:150], text[churn(200 + i % 50)], numbers[90:], std.split(text, '€')[50]]
  for i in std.range(1, 300)
];
std.md5(std.toString(pieces))
