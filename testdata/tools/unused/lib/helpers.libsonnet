{ helper(x):: x, spare:: 1 }
