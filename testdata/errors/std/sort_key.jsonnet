std.sort([{ rank: 2 }, null], function(item) item.rank)
