local limits = { assert self.low < self.high, low: 2, high: 1, unit: 'ms' };
limits.unit
