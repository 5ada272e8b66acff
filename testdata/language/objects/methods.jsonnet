local counter = {
  count: 0,
  step:: 1,
  add(by=self.step):: self { count+: by },
  describe():: 'count is %d' % self.count,
};
local loud = counter { step:: 10, describe():: super.describe() + '!', add(by=2):: super.add(by * 2) };
{
  chained: counter.add().add(5).add(by=2),
  default_sees_the_final_object: counter { step: 3 }.add().count,
  overridden: loud.add().describe(),
  computed_name: { ['m' + 1](x):: x + 1 }.m1(1),
}
