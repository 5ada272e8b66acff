local add(total, item) = total + item.size;
std.foldl(add, [{ size: 1 }, { sise: 2 }], 0)
