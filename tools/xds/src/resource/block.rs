//! Resources that were made together lie together, in a few buffers.
//!
//! A server holds hundreds for each of thousands of proxies. With an allocation for each part, getting
//! them back into the CPU's cache took longer than evaluating the program.

use std::ops::Range;
use std::sync::Arc;

use super::{Kind, Set, Source, Use, Version};

#[derive(Default)]
struct Block {
    names: String,
    bytes: Vec<u8>,
    uses: Vec<(Kind, Source, Range<usize>)>,
    secrets: Vec<Box<[u8]>>,
    parts: Vec<Parts>,
}

struct Parts {
    name: Range<usize>,
    body: Range<usize>,
    uses: Range<usize>,
    secrets: Range<usize>,
}

/// It keeps its whole block alive.
#[derive(Clone)]
pub struct Resource {
    pub version: Version,
    block: Arc<Block>,
    index: usize,
}

impl Resource {
    fn parts(&self) -> &Parts {
        &self.block.parts[self.index]
    }

    pub fn name(&self) -> &str {
        &self.block.names[self.parts().name.clone()]
    }

    /// Empty if a proxy holds this from an earlier stream, and only its name and version are known.
    pub fn body(&self) -> &[u8] {
        &self.block.bytes[self.parts().body.clone()]
    }

    /// In order. Those of a resource from an earlier stream are not known.
    pub fn uses(&self) -> impl Iterator<Item = Use<'_>> {
        let Block { names, uses, .. } = &*self.block;
        let read = |(kind, source, name): &(Kind, Source, Range<usize>)| Use {
            kind: *kind,
            name: &names[name.clone()],
            source: *source,
        };
        uses[self.parts().uses.clone()].iter().map(read)
    }

    /// The values of its sensitive fields.
    pub fn secrets(&self) -> &[Box<[u8]>] {
        &self.block.secrets[self.parts().secrets.clone()]
    }
}

#[derive(Default)]
pub struct Builder {
    block: Block,
    versions: Vec<Version>,
}

impl Builder {
    pub fn add<'a>(
        &mut self,
        name: &str,
        version: Version,
        body: &[u8],
        uses: impl IntoIterator<Item = Use<'a>>,
        secrets: &[Box<[u8]>],
    ) {
        let Block { names, bytes, uses: all_uses, secrets: all_secrets, parts } = &mut self.block;
        let mut add_name = |name: &str| {
            names.push_str(name);
            names.len() - name.len()..names.len()
        };
        let (name, first_use) = (add_name(name), all_uses.len());
        all_uses.extend(uses.into_iter().map(|used| (used.kind, used.source, add_name(used.name))));
        bytes.extend_from_slice(body);
        all_secrets.extend_from_slice(secrets);
        parts.push(Parts {
            name,
            body: bytes.len() - body.len()..bytes.len(),
            uses: first_use..all_uses.len(),
            secrets: all_secrets.len() - secrets.len()..all_secrets.len(),
        });
        self.versions.push(version);
    }

    pub fn copy(&mut self, resource: &Resource) {
        self.add(
            resource.name(),
            resource.version,
            resource.body(),
            resource.uses(),
            resource.secrets(),
        );
    }

    pub fn finish(self) -> Set {
        let block = Arc::new(self.block);
        let resource = |(version, index)| Resource { version, block: block.clone(), index };
        self.versions.into_iter().zip(0..).map(resource).collect()
    }
}
