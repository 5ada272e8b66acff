//! The read-only data of a compiled file.
//!
//! Machine code is shared by every body of the same shape; all that differs between them is here.
//! Links are distances from the link itself, so the data needs no relocation and is used where it
//! is mapped. The compiler writes these records, and the runtime trusts them: see [`LoadedModule::at`].
//! A link means nothing once it is copied, so the runtime holds records only by reference.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::sync::atomic::{AtomicI64, AtomicU32, Ordering};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::object::{Keys, LayerTraits};
use crate::value::{Str, Value};
use crate::word;

/// # Safety
/// A `T` must lie `distance` bytes from `from`, in the same module.
#[inline(always)]
unsafe fn follow<F, T>(from: &F, distance: i32) -> &T {
    let address = (std::ptr::from_ref(from) as usize).wrapping_add_signed(distance as isize);
    // SAFETY: the caller's promise. The whole module lives as long as any part of it.
    unsafe { &*(address as *const T) }
}

/// A link to a `T`, or to nothing if it is zero.
#[repr(transparent)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Rel<T>(i32, PhantomData<T>);

impl<T> Rel<T> {
    pub const NONE: Self = Rel(0, PhantomData);

    pub fn new(distance: i32) -> Self {
        Rel(distance, PhantomData)
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> Option<&T> {
        // SAFETY: the runtime meets links only inside a module.
        (self.0 != 0).then(|| unsafe { follow(self, self.0) })
    }
}

impl Rel<u8> {
    pub(crate) fn text(&self) -> Option<Str<'_>> {
        // SAFETY: the compiler links bytes only to strings from `encode_string`.
        self.get().map(|cell| unsafe { Str::at(std::ptr::from_ref(cell) as usize) })
    }
}

/// A link to some `T` in a row.
#[repr(transparent)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Table<T>([i32; 2], PhantomData<T>);

impl<T> Table<T> {
    pub fn new(distance: i32, length: usize) -> Self {
        Table([distance, length as i32], PhantomData)
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> &[T] {
        let [distance, length] = self.0;
        let start = (std::ptr::from_ref(self) as usize).wrapping_add_signed(distance as isize);
        // SAFETY: the runtime meets tables only inside a module, which aligns even empty ones.
        unsafe { std::slice::from_raw_parts(start as *const T, length as u32 as usize) }
    }
}

/// A compiled file, seen from its first byte.
#[derive(Clone, Copy)]
pub struct LoadedModule<'a>(&'a Site);

impl<'a> LoadedModule<'a> {
    /// # Safety
    /// `root` must be the address of a file's top site, in unaltered data that this build of the
    /// compiler wrote. The data must be aligned to a word and stay mapped for `'a`.
    pub unsafe fn at(root: usize) -> LoadedModule<'a> {
        // SAFETY: the caller's promise.
        LoadedModule(unsafe { &*(root as *const Site) })
    }

    pub(crate) fn root(self) -> &'a Site {
        self.0
    }
}

/// How to run one shape: by its machine code, or by its routine until it has some.
#[repr(C)]
pub struct CodeSlot {
    /// The distance of the code from the slot, or zero before it is compiled.
    code: AtomicI64,
    /// The distance of the routine. An executable has code for every shape, and so no routines.
    routine: u32,
    runs: AtomicU32,
}

impl CodeSlot {
    pub const WORDS: usize = size_of::<CodeSlot>() / 8;

    /// A slot whose shape has never run, and whose routine lies `routine` bytes after it.
    pub fn unused(routine: u32) -> [u64; CodeSlot::WORDS] {
        bytemuck::cast([0, 0, routine, 0])
    }

    /// This slot as it was before its shape ran.
    pub fn as_unused(&self) -> [u64; CodeSlot::WORDS] {
        CodeSlot::unused(self.routine)
    }

    pub fn address(&self) -> usize {
        std::ptr::from_ref(self) as usize
    }

    #[inline(always)]
    pub(crate) fn code(&self) -> Option<usize> {
        let distance = self.code.load(Ordering::Acquire);
        (distance != 0).then(|| self.address().wrapping_add_signed(distance as isize))
    }

    #[inline(always)]
    pub(crate) fn routine(&self) -> usize {
        self.address() + self.routine as usize
    }

    /// Gives the total so far. Threads that race may lose some, which only delays the compiler.
    #[inline(always)]
    pub(crate) fn count_runs(&self, more: u32) -> u32 {
        let runs = self.runs.load(Ordering::Relaxed).saturating_add(more);
        self.runs.store(runs, Ordering::Relaxed);
        runs
    }

    pub(crate) fn forget_runs(&self) {
        self.runs.store(0, Ordering::Relaxed);
    }

    /// # Safety
    /// `code` must be the slot's shape, compiled, and must stay executable as long as the slot is.
    pub unsafe fn fill(&self, code: usize) {
        self.code.store(code.wrapping_sub(self.address()) as i64, Ordering::Release);
    }
}

/// Byte offsets in the source.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

/// One of the four rows of variables that a body can read.
#[derive(Clone, Copy)]
pub enum Area {
    Captures,
    /// A function's arguments. For a field or an assert: `self`, then the layer's position.
    Arguments,
    Locals,
    ObjectLocals,
}

#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable, Serialize, Deserialize)]
pub struct Var(u32);

impl Var {
    /// The area is in the low bits, and the index above them.
    pub const AREA_BITS: u32 = 2;

    pub fn new(area: Area, index: u32) -> Var {
        Var(index << Var::AREA_BITS | area as u32)
    }

    #[inline(always)]
    pub fn area(self) -> Area {
        match self.0 & 3 {
            0 => Area::Captures,
            1 => Area::Arguments,
            2 => Area::Locals,
            _ => Area::ObjectLocals,
        }
    }

    #[inline(always)]
    pub fn index(self) -> u32 {
        self.0 >> Var::AREA_BITS
    }
}

/// How to get a value, or a thunk for it, without evaluating anything.
///
/// Numbers, booleans and null are their own words. Otherwise the tag says what to make, and the low
/// 32 bits link to its description. An op that needs a table instead links to it with no tag.
#[repr(transparent)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Recipe(u64);

pub(crate) enum Plan<'v> {
    Constant(Value<'v>),
    Variable(Var),
    Thunk(&'v Site),
    Function(&'v Site),
    Object(&'v ObjectSite),
    Array(&'v [Recipe]),
}

impl Recipe {
    pub fn immediate(word: u64) -> Recipe {
        Recipe(word)
    }

    pub fn variable(var: Var) -> Recipe {
        Recipe(word::tagged(word::VARIABLE, var.0.into()))
    }

    /// An operand that is a count or a position, not a recipe.
    pub fn from_count(count: u32) -> Recipe {
        Recipe(count.into())
    }

    #[inline(always)]
    pub(crate) fn count(&self) -> usize {
        self.0 as usize
    }

    pub fn link(tag: u64, distance: i32) -> Recipe {
        Recipe(word::tagged(tag, (distance as u32).into()))
    }

    /// # Safety
    /// The compiler must have put a link to a `T` here.
    #[inline(always)]
    pub(crate) unsafe fn target<T>(&self) -> &T {
        // SAFETY: the caller's promise.
        unsafe { follow(self, self.0 as i32) }
    }

    /// # Safety
    /// The compiler must have put a link to a string here.
    #[inline(always)]
    pub(crate) unsafe fn text(&self) -> Str<'_> {
        // SAFETY: the caller's promise.
        unsafe { Str::at(std::ptr::from_ref(self.target::<u8>()) as usize) }
    }

    #[inline(always)]
    pub(crate) fn var(&self) -> Var {
        Var(self.0 as u32)
    }

    /// # Safety
    /// The compiler must have put a recipe here, and not a count or a link to a table.
    #[inline(always)]
    pub(crate) unsafe fn plan(&self) -> Plan<'_> {
        // SAFETY: the tag says what the link leads to, and what has none is a number, a boolean or null.
        unsafe {
            match word::tag(self.0) {
                word::VARIABLE => Plan::Variable(self.var()),
                word::THUNK => Plan::Thunk(self.target()),
                word::STRING => Plan::Constant(self.text().into()),
                word::OBJECT => Plan::Object(self.target()),
                word::FUNCTION => Plan::Function(self.target()),
                word::ARRAY => Plan::Array(self.target::<Table<Recipe>>().get()),
                _ => Plan::Constant(Value::from_word(self.0)),
            }
        }
    }
}

/// One step of a body: where it is in the source, and its operand.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Op {
    pub span: Span,
    pub operand: Recipe,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SiteKind {
    File,
    Function,
    Thunk,
    Field,
    Assert,
    /// Part of its caller's body, run with the caller's variables.
    Fragment,
}

/// One occurrence of a body. Its ops follow it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Site {
    pub code: Rel<i64>,
    pub kind: u32,
    pub name: Rel<u8>,
    pub signature: Rel<Signature>,
    /// What to copy from the enclosing body into a thunk or a closure.
    pub captures: Table<Var>,
}

impl Site {
    #[inline(always)]
    pub(crate) fn code_slot(&self) -> &CodeSlot {
        // SAFETY: every site links to a slot.
        unsafe { follow(&self.code, self.code.0) }
    }

    /// # Safety
    /// The site must have more ops than `position`.
    #[inline(always)]
    pub(crate) unsafe fn op(&self, position: u32) -> &Op {
        // SAFETY: the caller's promise.
        unsafe { &*(crate::value::after(self) as *const Op).add(position as usize) }
    }

    /// # Safety
    /// This must be the site of a function.
    #[inline(always)]
    pub(crate) unsafe fn signature(&self) -> &Signature {
        debug_assert_eq!(self.kind, SiteKind::Function as u32);
        // SAFETY: every function links to a signature.
        unsafe { follow(&self.signature, self.signature.0) }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Signature {
    pub definition: Op,
    pub parameters: Table<Parameter>,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Parameter {
    /// A constant, a thunk or a function, made with the callee's variables.
    pub default: Recipe,
    pub name: Rel<u8>,
    pub has_default: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct CallSite {
    pub arguments: Table<Recipe>,
    /// The names of the last arguments.
    pub names: Table<Rel<u8>>,
}

/// Variables that are defined together.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Bindings {
    pub recipes: Table<Recipe>,
    pub first_slot: u32,
    /// Some refer to themselves or to later ones. Then each is a constant, a thunk or a function.
    pub is_recursive: u32,
}

/// An object literal. Its bodies are run with the layer's captures, so they have none of their own.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ObjectSite {
    /// Absent if any name is computed.
    pub keys: Rel<u64>,
    pub extras: Rel<ObjectExtras>,
    pub captures: Table<Var>,
    pub fields: Table<FieldSite>,
    /// For a comprehension, as if it had one field.
    pub traits: LayerTraits,
}

impl ObjectSite {
    #[inline(always)]
    pub(crate) fn keys(&self) -> Option<&Keys> {
        // SAFETY: the compiler links here only what `encode_keys` wrote.
        (self.keys.0 != 0).then(|| unsafe { follow(&self.keys, self.keys.0) })
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct FieldSite {
    pub value: Recipe,
    /// For a `+:` field, the place of the addition.
    pub plus: Rel<Op>,
    pub uses_object_locals: u32,
}

/// The parts that most objects lack.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ObjectExtras {
    pub locals: Bindings,
    pub asserts: Table<Recipe>,
    /// One for each field, if any name is computed.
    pub names: Table<NameSite>,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct NameSite {
    pub name: Op,
    pub visibility: u64,
}
