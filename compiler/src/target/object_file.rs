//! A program as a standard object file: its image as data, and a function for each shape.

use cranelift_codegen::ir::{AbiParam, InstBuilder, types};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_module::{DataDescription, DataId, Linkage, Module};
use cranelift_object::{ObjectBuilder, ObjectModule};
use jitsonnet_runtime::image::MAIN_SYMBOL;
use object::write::Relocation;

use super::{Cpu, Effort, FUNCTION_ALIGNMENT, shared_isa};

pub(super) const IMAGE_SYMBOL: &str = "jitsonnet_image";

type Failure = Box<dyn std::error::Error>;

pub struct Contents<'a> {
    pub cpu: Cpu,
    pub image: Vec<u8>,
    pub functions: &'a [Vec<u8>],
    /// The offset of each slot in the image, and the function that it should lead to.
    pub slots: Vec<(usize, usize)>,
}

/// `with_main` adds a C `main` that runs the image with the runtime's static library.
pub fn object_file(contents: Contents, with_main: bool) -> Result<Vec<u8>, Failure> {
    let isa = shared_isa(contents.cpu, Effort::Quick).clone();
    let mut module = ObjectModule::new(ObjectBuilder::new(
        isa,
        "jitsonnet",
        cranelift_module::default_libcall_names(),
    )?);

    let (signature, mut functions) = (super::signature(1), Vec::new());
    for (index, code) in contents.functions.iter().enumerate() {
        let function =
            module.declare_function(&format!("shape_{index}"), Linkage::Local, &signature)?;
        module.define_function_bytes(function, FUNCTION_ALIGNMENT as u64, code, &[])?;
        functions.push(function);
    }
    let image = module.declare_data(IMAGE_SYMBOL, Linkage::Local, false, false)?;
    let mut data = DataDescription::new();
    data.set_align(8);
    data.define(contents.image.into());
    module.define_data(image, &data)?;
    drop(data);
    if with_main {
        define_main(&mut module, image)?;
    }

    // Cranelift's own relocations of data are absolute, which would cost every start-up a pass.
    let mut product = module.finish();
    let image = product.object.symbol(product.data_symbol(image));
    let (section, start) = (image.section.id().ok_or("the image has no section")?, image.value);
    for (offset, function) in contents.slots {
        let symbol = product.function_symbol(functions[function]);
        let flags = contents.cpu.relative_word();
        product.object.add_relocation(
            section,
            Relocation { offset: start + offset as u64, symbol, addend: 0, flags },
        )?;
    }
    Ok(product.emit()?)
}

fn define_main(module: &mut ObjectModule, image: DataId) -> Result<(), Failure> {
    let mut context = module.make_context();
    context.func.signature.returns.push(AbiParam::new(types::I32));
    let main = module.declare_function("main", Linkage::Export, &context.func.signature)?;
    let mut signature = context.func.signature.clone();
    signature.params.push(AbiParam::new(types::I64));
    let runtime = module.declare_function(MAIN_SYMBOL, Linkage::Import, &signature)?;
    let runtime = module.declare_func_in_func(runtime, &mut context.func);
    let image = module.declare_data_in_func(image, &mut context.func);

    let mut scratch = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
    let block = builder.create_block();
    builder.switch_to_block(block);
    let image = builder.ins().symbol_value(types::I64, image);
    let call = builder.ins().call(runtime, &[image]);
    let status = builder.inst_results(call)[0];
    builder.ins().return_(&[status]);
    builder.seal_all_blocks();
    builder.finalize(module.target_config());
    Ok(module.define_function(main, &mut context)?)
}
