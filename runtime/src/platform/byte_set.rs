//! A set of bytes that one vector lookup can test.

/// ASCII bytes that differ in their low four bits, each at the place that those bits give.
pub(crate) struct ByteSet(pub(super) [u8; 16]);

impl ByteSet {
    pub const fn new(mut members: &[u8]) -> ByteSet {
        let mut table = [u8::MAX; 16];
        while let [member, rest @ ..] = members {
            assert!(member.is_ascii() && table[*member as usize % 16] == u8::MAX);
            table[*member as usize % 16] = *member;
            members = rest;
        }
        ByteSet(table)
    }
}
