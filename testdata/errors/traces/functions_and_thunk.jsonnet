local f() = error "msg";
local g() = f();
local h = g();
h
