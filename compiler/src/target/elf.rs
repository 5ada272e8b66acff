//! Adding a segment to a copy of an executable that already holds the runtime.
//!
//! The segment is also a section, because `strip` keeps only what some section covers.

use object::elf::{self, FileHeader64, ProgramHeader64, SectionHeader64};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader};
use object::{LittleEndian as LE, U32, U64, pod};

use super::Cpu;

const SECTION_NAME: &[u8] = b".jitsonnet\0";

/// Whether `executable` starts without a dynamic loader, and so needs no shared library.
pub fn is_static(executable: &[u8]) -> bool {
    let segments =
        FileHeader64::<LE>::parse(executable).and_then(|file| file.program_headers(LE, executable));
    segments.is_ok_and(|all| all.iter().all(|segment| segment.p_type(LE) != elf::PT_INTERP))
}

/// Changes `executable` so that it is valid once the segment and then the result follow it.
pub fn attach(
    executable: &mut Vec<u8>,
    segment_length: usize,
    cpu: Cpu,
) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let mut header = *FileHeader64::<LE>::parse(&**executable)?;
    if header.e_machine(LE) != cpu.elf_machine() {
        return Err(format!("it is not an executable for {}", cpu.linux_name()).into());
    }
    let mut segments = header.program_headers(LE, &**executable)?.to_vec();
    let mut sections = header.section_headers(LE, &**executable)?.to_vec();
    let names_index = usize::from(header.e_shstrndx(LE));
    let names = sections.get(names_index).map(|names| names.data(LE, &**executable)).transpose()?;
    let mut tail = names.unwrap_or_default().to_vec();

    // The table of segments cannot grow in place. A note is the one entry that nothing needs.
    let note = segments.iter().rposition(|segment| segment.p_type(LE) == elf::PT_NOTE);
    segments.remove(note.ok_or("it has no spare program header")?);
    let last = segments
        .iter()
        .rposition(|segment| segment.p_type(LE) == elf::PT_LOAD)
        .ok_or("nothing is loaded")?;
    let address = (segments[last].p_vaddr(LE) + segments[last].p_memsz(LE))
        .next_multiple_of(cpu.page() as u64);
    executable.resize(executable.len().next_multiple_of(cpu.page()), 0);
    let [offset, address, size, page] =
        [executable.len() as u64, address, segment_length as u64, cpu.page() as u64]
            .map(|number| U64::new(LE, number));
    let segment = ProgramHeader64 {
        p_type: U32::new(LE, elf::PT_LOAD),
        p_flags: U32::new(LE, elf::PF_R | elf::PF_X),
        p_offset: offset,
        p_vaddr: address,
        p_paddr: address,
        p_filesz: size,
        p_memsz: size,
        p_align: page,
    };
    segments.insert(last + 1, segment);

    // An executable with no table of sections needs none.
    if let Some(names) = sections.get_mut(names_index) {
        let (tail_start, name) = (executable.len() + segment_length, tail.len() as u32);
        tail.extend_from_slice(SECTION_NAME);
        names.sh_offset.set(LE, tail_start as u64);
        names.sh_size.set(LE, tail.len() as u64);
        sections.push(SectionHeader64 {
            sh_name: U32::new(LE, name),
            sh_type: U32::new(LE, elf::SHT_PROGBITS),
            sh_flags: U64::new(LE, (elf::SHF_ALLOC | elf::SHF_EXECINSTR).into()),
            sh_addr: address,
            sh_offset: offset,
            sh_size: size,
            sh_link: U32::default(),
            sh_info: U32::default(),
            sh_addralign: page,
            sh_entsize: U64::default(),
        });
        tail.resize((tail_start + tail.len()).next_multiple_of(8) - tail_start, 0);
        header.e_shoff.set(LE, (tail_start + tail.len()) as u64);
        header.e_shnum.set(LE, sections.len() as u16);
        tail.extend_from_slice(pod::bytes_of_slice(&sections));
    }
    for (at, bytes) in
        [(0, pod::bytes_of(&header)), (header.e_phoff(LE) as usize, pod::bytes_of_slice(&segments))]
    {
        executable[at..][..bytes.len()].copy_from_slice(bytes);
    }
    Ok(tail)
}
