//! The cells of the heap, and the words that point to them. Thunks and functions are here; strings
//! and arrays are in [`super::rows`].
//!
//! A thunk is a word of state, then its captured variables. The state is the address of what to run,
//! with flags in its low bits, until it becomes the value. A function is a word that says what to
//! call, then its captured variables.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::num::NonZeroU64;

use crate::eval::records::{LoadedModule, Op, Signature, Site};
use crate::eval::{Builtin, Eval, Frame, Native, Scope};
use crate::heap::Contents;
use crate::word;

/// Keeps a handle on its thread, and stops `'v` from being shortened to match another evaluation's.
pub(super) type Brand<'v> = PhantomData<*mut &'v ()>;

/// An evaluated value. Its elements or fields may still be lazy.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Value<'v>(NonZeroU64, Brand<'v>);

/// A value, or a thunk that will give one.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Lazy<'v>(NonZeroU64, Brand<'v>);

/// A variable, which is empty until it is bound.
pub(crate) type Slot<'v> = Cell<Option<Lazy<'v>>>;

const _: () = assert!(size_of::<Eval<Value>>() == 8 && size_of::<Slot>() == 8);

impl<'v> Frame<'v> {
    /// Moves `head` to the heap, with `extra` bytes after it for [`trailing`].
    #[inline(always)]
    pub(crate) fn place<H>(&self, head: H, extra: usize, contents: Contents) -> Eval<&'v H> {
        const { assert!(align_of::<H>() <= 8 && !std::mem::needs_drop::<H>()) };
        let cell = self.allocate(size_of::<H>() + extra, contents)? as *mut H;
        // SAFETY: the cell is new, aligned and large enough, and it lives while it is pointed to.
        unsafe {
            cell.write(head);
            Ok(&*cell)
        }
    }

    /// A new row of empty slots.
    #[inline(always)]
    pub(crate) fn slots(&self, length: usize) -> Eval<&'v [Slot<'v>]> {
        let cell = self.allocate(size_of::<Slot>() * length, Contents::Words)?;
        // SAFETY: the cell is new, large enough and zeroed, and zero is `None`.
        Ok(unsafe { std::slice::from_raw_parts(cell as *const Slot, length) })
    }

    /// A new row of zeros, which the collector will not read.
    pub(crate) fn counters(&self, length: usize) -> Eval<&'v mut [Cell<u32>]> {
        let cell = self.allocate(size_of::<u32>() * length, Contents::Bytes)? as *mut Cell<u32>;
        // SAFETY: the cell is new, aligned and large enough.
        unsafe {
            cell.write_bytes(0, length);
            Ok(std::slice::from_raw_parts_mut(cell, length))
        }
    }
}

/// The address just after `head`.
#[inline(always)]
pub(crate) fn after<H>(head: &H) -> usize {
    std::ptr::from_ref(head) as usize + size_of::<H>()
}

/// The items that follow `head` in its cell.
///
/// # Safety
/// `length` valid items must follow `head`.
#[inline(always)]
pub(crate) unsafe fn trailing<H, T>(head: &H, length: usize) -> &[T] {
    // SAFETY: the caller's promise.
    unsafe { std::slice::from_raw_parts(after(head) as *const T, length) }
}

impl<'v> Value<'v> {
    // SAFETY: null is a value.
    pub const NULL: Self = unsafe { Value::from_word(word::NULL) };

    /// # Safety
    /// `word` must encode a value of this evaluation.
    #[inline(always)]
    pub(crate) const unsafe fn from_word(word: u64) -> Self {
        // SAFETY: no value is zero.
        Value(unsafe { NonZeroU64::new_unchecked(word) }, PhantomData)
    }

    /// # Safety
    /// `T` must be the kind of cell that `tag` stands for.
    #[inline(always)]
    pub(crate) unsafe fn from_cell<T>(tag: u64, cell: &'v T) -> Self {
        // SAFETY: the caller's promise.
        unsafe { Value::from_word(word::tagged(tag, std::ptr::from_ref(cell) as u64)) }
    }

    /// # Safety
    /// `T` must be the kind of cell that `tag` stands for.
    #[inline(always)]
    pub(crate) unsafe fn cell<T>(self, tag: u64) -> Option<&'v T> {
        let address = self.word() & word::PAYLOAD;
        // SAFETY: the caller's promise.
        (word::tag(self.word()) == tag).then(|| unsafe { &*(address as *const T) })
    }

    #[inline(always)]
    pub(crate) fn word(self) -> u64 {
        self.0.get()
    }

    /// `None` for infinity and NaN, which Jsonnet lacks.
    #[inline(always)]
    pub fn finite(number: f64) -> Option<Self> {
        // SAFETY: every finite number is a value.
        number.is_finite().then(|| unsafe { Value::from_word(word::number(number)) })
    }

    #[inline(always)]
    pub fn as_function(self) -> Option<Function<'v>> {
        // SAFETY: the tag is that of the cell.
        unsafe { self.cell(word::FUNCTION).map(|cell| Function(cell, PhantomData)) }
    }

    #[inline(always)]
    pub(crate) fn as_tail_call(self) -> Option<&'v TailCall<'v>> {
        // SAFETY: the tag is that of the cell.
        unsafe { self.cell(word::TAIL_CALL) }
    }
}

impl From<bool> for Value<'_> {
    #[inline(always)]
    fn from(boolean: bool) -> Self {
        // SAFETY: the two words are false and true.
        unsafe { Value::from_word(word::FALSE | u64::from(boolean)) }
    }
}

impl From<i64> for Value<'_> {
    #[inline(always)]
    fn from(integer: i64) -> Self {
        // SAFETY: an integer converts to a finite number.
        unsafe { Value::from_word(word::number(integer as f64)) }
    }
}

impl<'v> From<Function<'v>> for Value<'v> {
    #[inline(always)]
    fn from(function: Function<'v>) -> Self {
        // SAFETY: the tag is that of the cell.
        unsafe { Value::from_cell(word::FUNCTION, function.0) }
    }
}

impl<'v, T: Into<Value<'v>>> From<T> for Lazy<'v> {
    #[inline(always)]
    fn from(value: T) -> Self {
        Lazy(value.into().0, PhantomData)
    }
}

const RUNNING: u64 = 1;
const DEFERRED: u64 = 2;

#[repr(transparent)]
struct Thunk(Cell<u64>);

/// What a stack trace calls some deferred work. [`defer!`](crate::defer) implements it.
pub trait DeferredName {
    const NAME: &'static str;
}

/// What the state of a deferred thunk points to.
struct Deferred<'v> {
    name: &'static str,
    /// Takes the address of a [`DeferredThunk`] that holds the closure for which it was made.
    run: unsafe fn(usize, &Frame<'v>) -> Eval<Value<'v>>,
}

#[repr(C)]
struct DeferredThunk<'v, F> {
    thunk: Thunk,
    /// The call of the builtin, which errors point at.
    call: Option<&'v Op>,
    work: Cell<MaybeUninit<F>>,
}

impl<'v> Lazy<'v> {
    #[inline(always)]
    pub(crate) fn word(self) -> u64 {
        self.0.get()
    }

    /// Keeps a heap address, or a position, among values.
    #[inline(always)]
    pub(crate) fn internal<T>(address: *const T) -> Self {
        let word = word::tagged(word::INTERNAL, address as u64 & word::PAYLOAD);
        Lazy(NonZeroU64::new(word).expect("the tag is not zero"), PhantomData)
    }

    #[inline(always)]
    pub(crate) fn internal_address<T>(self) -> *const T {
        (self.word() & word::PAYLOAD) as *const T
    }

    #[inline(always)]
    fn from_thunk(thunk: &'v Thunk) -> Self {
        // SAFETY: a reference is not null.
        Lazy(unsafe { NonZeroU64::new_unchecked(std::ptr::from_ref(thunk) as u64) }, PhantomData)
    }

    #[inline(always)]
    fn thunk(self) -> Option<&'v Thunk> {
        // SAFETY: a word with no tag is the address of a thunk.
        (word::tag(self.word()) == word::THUNK).then(|| unsafe { &*(self.word() as *const Thunk) })
    }

    /// The value, if getting it takes no evaluation. After [`Lazy::repeating`] it always does.
    #[inline(always)]
    pub fn ready(self) -> Option<Value<'v>> {
        let word = self.thunk().map_or(self.word(), |thunk| thunk.0.get());
        // SAFETY: a tagged word is a value, whether it is here or in a finished thunk.
        (word::tag(word) != word::THUNK).then(|| unsafe { Value::from_word(word) })
    }

    #[inline(always)]
    pub fn force(self, cx: &Frame<'v>) -> Eval<Value<'v>> {
        match self.ready() {
            Some(value) => Ok(value),
            // SAFETY: only an unfinished thunk is not ready.
            None => unsafe { self.run_thunk(cx) },
        }
    }

    /// A thunk for `site`, and its captures.
    ///
    /// # Safety
    /// The site must need only its captures, and they must be filled before the thunk is forced.
    #[inline(always)]
    pub(crate) unsafe fn unfilled(cx: &Frame<'v>, site: &'v Site) -> Eval<(Self, &'v [Slot<'v>])> {
        let count = site.captures.get().len();
        let state = Cell::new(std::ptr::from_ref(site) as u64);
        let thunk = cx.place(Thunk(state), count * 8, Contents::Words)?;
        // SAFETY: the cell has `count` zeroed slots.
        Ok((Lazy::from_thunk(thunk), unsafe { trailing(thunk, count) }))
    }

    /// A thunk for the value of a file.
    pub(crate) fn of_module(cx: &Frame<'v>, module: LoadedModule<'v>) -> Eval<Self> {
        // SAFETY: a file captures nothing.
        Ok(unsafe { Lazy::unfilled(cx, module.root()) }?.0)
    }

    /// # Safety
    /// This must be a thunk or a closure that was made for `site`.
    pub(crate) unsafe fn captures(self, site: &Site) -> &'v [Slot<'v>] {
        // SAFETY: both kinds of cell are one word followed by the site's captures.
        unsafe { trailing(&*self.internal_address::<Thunk>(), site.captures.get().len()) }
    }

    /// What [`defer!`](crate::defer) calls.
    #[inline]
    pub fn defer<N, F>(cx: &Frame<'v>, work: F) -> Eval<Self>
    where
        N: DeferredName,
        F: Fn(&Frame<'v>) -> Eval<Value<'v>> + Copy + 'v,
    {
        let deferred = const { &Deferred { name: N::NAME, run: run_closure::<F> } };
        // SAFETY: it was just made for `F`.
        unsafe { Lazy::deferring(cx, deferred, work) }
    }

    /// A thunk that never finishes, so that `work` hears of each use. It must always give one value.
    pub fn repeating<F>(cx: &Frame<'v>, work: F) -> Eval<Self>
    where
        F: Fn(&Frame<'v>) -> Eval<Value<'v>> + Copy + 'v,
    {
        let deferred = const { &Deferred { name: "", run: repeat_closure::<F> } };
        // SAFETY: it was just made for `F`.
        unsafe { Lazy::deferring(cx, deferred, work) }
    }

    /// # Safety
    /// `deferred` must have been made for `F`.
    #[inline(always)]
    unsafe fn deferring<F: 'v>(cx: &Frame<'v>, deferred: &'v Deferred<'v>, work: F) -> Eval<Self> {
        let cell = DeferredThunk {
            thunk: Thunk(Cell::new(std::ptr::from_ref(deferred) as u64 | DEFERRED)),
            call: cx.at.get(),
            work: Cell::new(MaybeUninit::new(work)),
        };
        Ok(Lazy::from_thunk(&cx.place(cell, 0, Contents::Words)?.thunk))
    }

    /// An object's assert may force a thunk that is already running, and that is legal. So the
    /// captures stay until the outermost run ends, and true cycles are found among the frames.
    ///
    /// # Safety
    /// This must be an unfinished thunk.
    #[inline(never)]
    unsafe fn run_thunk(self, cx: &Frame<'v>) -> Eval<Value<'v>> {
        // SAFETY: the caller's promise. Without its flags, the state is the address of a `Deferred`
        // or else of the site whose captures follow.
        unsafe {
            let thunk = &*(self.word() as *const Thunk);
            let state = thunk.0.get();
            thunk.0.set(state | RUNNING);
            if state & DEFERRED != 0 {
                return self
                    .run_deferred(cx, &*((state & !(RUNNING | DEFERRED)) as *const Deferred));
            }
            let site = &*((state & !RUNNING) as *const Site);
            let value =
                cx.run(site, Scope::of(self.captures(site).as_ptr(), std::ptr::null()), 1)?;
            thunk.0.set(value.word());
            if state & RUNNING == 0 {
                release(self.captures(site));
            }
            Ok(value)
        }
    }

    /// # Safety
    /// This must be an unfinished thunk whose state points to `deferred`.
    #[inline(never)]
    unsafe fn run_deferred(self, cx: &Frame<'v>, deferred: &'v Deferred<'v>) -> Eval<Value<'v>> {
        let address = self.word() as usize;
        // SAFETY: the caller's promise. The cell starts in the same way whatever closure it holds.
        unsafe {
            let call = (*(address as *const DeferredThunk<()>)).call;
            cx.in_native_frame(&deferred.name, call, address, |cx| (deferred.run)(address, cx))
        }
    }
}

/// # Safety
/// `address` must be that of an unfinished thunk that holds an `F`.
unsafe fn run_closure<'v, F>(address: usize, cx: &Frame<'v>) -> Eval<Value<'v>>
where
    F: Fn(&Frame<'v>) -> Eval<Value<'v>> + Copy + 'v,
{
    // SAFETY: the caller's promise. The closure is wiped only once the thunk is finished.
    let (cell, work) = unsafe {
        let cell = &*(address as *const DeferredThunk<F>);
        (cell, cell.work.get().assume_init())
    };
    let value = work(cx)?;
    cx.poll()?;
    cell.thunk.0.set(value.word());
    cell.work.set(MaybeUninit::zeroed());
    Ok(value)
}

/// # Safety
/// As for [`run_closure`].
unsafe fn repeat_closure<'v, F>(address: usize, cx: &Frame<'v>) -> Eval<Value<'v>>
where
    F: Fn(&Frame<'v>) -> Eval<Value<'v>> + Copy + 'v,
{
    // SAFETY: the caller's promise. Nothing wipes this closure.
    let work = unsafe { (*(address as *const DeferredThunk<F>)).work.get().assume_init() };
    work(cx)
}

/// Lets the collector have what only a finished thunk held.
#[inline(always)]
fn release(captures: &[Slot]) {
    for capture in captures {
        // SAFETY: the pointer comes from a cell. The write is volatile so that this short loop does
        // not become a call of `memset`.
        unsafe { capture.as_ptr().write_volatile(None) };
    }
}

const BUILTIN: usize = 1;
const NATIVE: usize = 2;

/// The address of a site, or of one of the other callees with its flag.
struct FunctionCell(usize);

#[derive(Clone, Copy)]
pub struct Function<'v>(&'v FunctionCell, Brand<'v>);

#[derive(Clone, Copy)]
pub(crate) enum Callee<'v> {
    Closure(Closure<'v>),
    Builtin(&'static Builtin),
    Native(&'v Native),
}

/// A function that was written in Jsonnet.
#[derive(Clone, Copy)]
pub(crate) struct Closure<'v> {
    function: Function<'v>,
    site: &'v Site,
}

impl<'v> Closure<'v> {
    #[inline(always)]
    pub fn site(self) -> &'v Site {
        self.site
    }

    #[inline(always)]
    pub fn signature(self) -> &'v Signature {
        // SAFETY: a closure is made only for the site of a function.
        unsafe { self.site.signature() }
    }

    #[inline(always)]
    pub fn captures(self) -> *const Slot<'v> {
        after(self.function.0) as *const Slot
    }
}

impl<'v> Function<'v> {
    #[inline(always)]
    fn new<T>(cx: &Frame<'v>, callee: &'v T, flag: usize, captures: usize) -> Eval<Self> {
        let cell = FunctionCell(std::ptr::from_ref(callee) as usize | flag);
        Ok(Function(cx.place(cell, captures * 8, Contents::Words)?, PhantomData))
    }

    /// A closure for `site`, and its captures.
    ///
    /// # Safety
    /// The site must be a function's, and the captures must be filled before it is called.
    #[inline(always)]
    pub(crate) unsafe fn unfilled(
        cx: &Frame<'v>,
        site: &'v Site,
    ) -> Eval<(Lazy<'v>, &'v [Slot<'v>])> {
        let closure = Lazy::from(Function::new(cx, site, 0, site.captures.get().len())?);
        // SAFETY: the closure was just made for the site.
        Ok((closure, unsafe { closure.captures(site) }))
    }

    pub(crate) fn builtin(cx: &Frame<'v>, builtin: &'static Builtin) -> Eval<Self> {
        Function::new(cx, builtin, BUILTIN, 0)
    }

    pub(crate) fn native(cx: &Frame<'v>, native: &'v Native) -> Eval<Self> {
        Function::new(cx, native, NATIVE, 0)
    }

    /// A word that all the closures of one site have in common.
    pub(super) fn code(self) -> usize {
        self.0.0
    }

    /// Whether both run the same code on the same captured values.
    pub(super) fn acts_as(self, other: Self) -> bool {
        let Callee::Closure(closure) = self.callee() else { return self.code() == other.code() };
        let words = |function: Self| {
            // SAFETY: the functions have the same code, so both were made for this site.
            let captures = unsafe { Lazy::from(function).captures(closure.site) };
            let settled = |lazy: Lazy| lazy.ready().map_or(lazy.word(), Value::word);
            captures.iter().map(move |slot| slot.get().map(settled))
        };
        self.code() == other.code() && words(self).eq(words(other))
    }

    #[inline(always)]
    pub(crate) fn callee(self) -> Callee<'v> {
        let word = self.0.0;
        // SAFETY: `new` stored the address with the flag of its type.
        unsafe {
            match word & (BUILTIN | NATIVE) {
                0 => Callee::Closure(Closure { function: self, site: &*(word as *const Site) }),
                BUILTIN => Callee::Builtin(&*((word - BUILTIN) as *const Builtin)),
                _ => Callee::Native(&*((word - NATIVE) as *const Native)),
            }
        }
    }
}

/// A `tailstrict` call in tail position, which the function returns instead of making.
pub(crate) struct TailCall<'v> {
    pub closure: Closure<'v>,
    pub arguments: &'v [Slot<'v>],
    /// The `&&` or `||` that needs the result to be a boolean.
    pub condition: Option<&'v Op>,
}

impl<'v> TailCall<'v> {
    /// The word that stands in for the function's result.
    pub fn hand_back(self, cx: &Frame<'v>) -> Eval<Value<'v>> {
        let cell = cx.place(self, 0, Contents::Words)?;
        // SAFETY: the tag is that of the cell.
        Ok(unsafe { Value::from_cell(word::TAIL_CALL, cell) })
    }
}
