local b = import "b"; local a = import "a";
# note



a + {"x": ["it"],
 y: b["y"]}
