//! Our linker. The object has one kind of relocation, from a slot to a function, and generated code
//! reaches the runtime through its frame. So no C toolchain is needed.

use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget};

use super::Cpu;
use super::object_file::IMAGE_SYMBOL;

/// A position-independent segment: the image, and from the next page on its machine code.
pub fn link(object_file: &[u8], cpu: Cpu) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let file = object::File::parse(object_file)?;
    let image = file.symbol_by_name(IMAGE_SYMBOL).and_then(|symbol| symbol.section_index());
    let image = file.section_by_index(image.ok_or("the object holds no image")?)?;
    let code = file.section_by_name(".text").map_or(Ok(&[][..]), |text| text.data())?;
    let code_start = image.data()?.len().next_multiple_of(cpu.page());

    let mut segment = Vec::with_capacity(code_start + code.len());
    segment.extend_from_slice(image.data()?);
    segment.resize(code_start, 0);
    segment.extend_from_slice(code);
    for (offset, relocation) in image.relocations() {
        let function = match relocation.target() {
            RelocationTarget::Symbol(symbol) if relocation.flags() == cpu.relative_word() => symbol,
            _ => return Err("the object has an unexpected relocation".into()),
        };
        let target = code_start as i64
            + file.symbol_by_index(function)?.address() as i64
            + relocation.addend();
        segment[offset as usize..][..8].copy_from_slice(&(target - offset as i64).to_le_bytes());
    }
    Ok(segment)
}
