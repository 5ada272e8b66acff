//! Size classes. A block holds cells of one size, so an interior pointer finds its cell by division.

pub const BLOCK: usize = 16 * 1024;
pub const LARGEST_CELL: usize = BLOCK / 2;
pub const MOST_CELLS: usize = BLOCK / SIZES[0];

pub const SIZES: [usize; 33] = [
    16, 24, 32, 40, 48, 56, 64, 72, 80, 96, 112, 136, 160, 192, 224, 264, 320, 384, 448, 528, 648,
    776, 904, 1088, 1360, 1632, 2048, 2336, 2728, 3272, 4096, 5456, 8192,
];

static CLASS_BY_WORDS: [u8; LARGEST_CELL / 8 + 1] = {
    let mut table = [0; LARGEST_CELL / 8 + 1];
    let (mut words, mut class) = (0, 0);
    while words < table.len() {
        if words * 8 > SIZES[class] {
            class += 1;
        }
        table[words] = class as u8;
        words += 1;
    }
    table
};

/// The smallest class that holds `bytes`, which is at most [`LARGEST_CELL`].
#[inline(always)]
pub fn class_of(bytes: usize) -> usize {
    usize::from(CLASS_BY_WORDS[bytes.div_ceil(8)])
}

/// Which cell of a block holds the byte at `offset`. Marking asks too often to divide.
#[inline(always)]
pub fn cell_at(offset: usize, class: usize) -> usize {
    const RECIPROCALS: [usize; SIZES.len()] = {
        let (mut table, mut class) = ([0; SIZES.len()], 0);
        while class < table.len() {
            table[class] = (1 << 32) / SIZES[class] + 1;
            class += 1;
        }
        table
    };
    (offset * RECIPROCALS[class]) >> 32
}

#[test]
fn multiplying_finds_the_cell_that_dividing_does() {
    for (class, size) in SIZES.into_iter().enumerate() {
        (0..BLOCK).for_each(|offset| assert_eq!(cell_at(offset, class), offset / size));
    }
}
