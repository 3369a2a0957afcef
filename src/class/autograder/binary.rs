//! Checks that a build of gavel can start in Gradescope's default image, Ubuntu 22.04 on x86-64.

use elf::endian::AnyEndian;
use elf::{ElfBytes, ParseError, abi};

const LOADER: &[u8] = b"/lib64/ld-linux-x86-64.so.2\0";
const GLIBC: [u32; 2] = [2, 35];
/// The libraries that a Rust program can need and that the image has, by the start of their names.
const LIBRARIES: [&str; 8] = [
    "libc.so.6",
    "libm.so",
    "libgcc_s.so",
    "libdl.so",
    "libpthread.so",
    "librt.so",
    "libutil.so",
    "ld-linux",
];

/// Why the binary would not start there, if it would not.
pub fn obstacle(binary: &[u8]) -> Option<String> {
    find_obstacle(binary).unwrap_or_else(|_| Some("is not a Linux program".to_owned()))
}

fn find_obstacle(binary: &[u8]) -> Result<Option<String>, ParseError> {
    let file = ElfBytes::<AnyEndian>::minimal_parse(binary)?;
    if file.ehdr.e_machine != abi::EM_X86_64 {
        return Ok(Some("is built for another processor".to_owned()));
    }
    let mut segments = file.segments().into_iter().flatten();
    let Some(loader) = segments.find(|segment| segment.p_type == abi::PT_INTERP) else {
        return Ok(None);
    };
    if file.segment_data(&loader)? != LOADER {
        return Ok(Some("needs a C library that only this kind of system has".to_owned()));
    }
    let Some((symbols, names)) = file.dynamic_symbol_table()? else { return Ok(None) };
    for needed in
        file.dynamic()?.into_iter().flatten().filter(|entry| entry.d_tag == abi::DT_NEEDED)
    {
        let library = names.get(needed.d_val() as usize)?;
        if !LIBRARIES.iter().any(|known| library.starts_with(known)) {
            return Ok(Some(format!("needs the library {}", library.escape_debug())));
        }
    }
    let Some(versions) = file.symbol_version_table()? else { return Ok(None) };
    let mut newest = GLIBC;
    for symbol in 0..symbols.len() {
        let needed =
            versions.get_requirement(symbol)?.filter(|it| it.flags & abi::VER_FLG_WEAK == 0);
        let numbers = needed.and_then(|it| it.name.strip_prefix("GLIBC_")).unwrap_or_default();
        let mut numbers = numbers.split('.').map(|number| number.parse().unwrap_or(0));
        newest = newest.max([(); 2].map(|()| numbers.next().unwrap_or(0)));
    }
    Ok((newest > GLIBC).then(|| format!("needs glibc {}.{}", newest[0], newest[1])))
}
