//! The `--mlir-print-ir-…` flags: a log as `mlir-opt` writes it, which `toyground log` and the page read.

use crate::arguments::Printing;
use crate::io;
use toyground_core::driver::{Anchored, Module, Report, pass_class};
use toyground_core::playground::PassEntry;

pub struct Dumper<'a> {
    printing: &'a Printing,
    files_written: usize,
}

impl<'a> Dumper<'a> {
    pub fn new(printing: &'a Printing) -> Self {
        Dumper { printing, files_written: 0 }
    }

    /// Runs a pass, with the dumps that the flags ask for. Returns its remarks.
    pub fn apply(&mut self, module: &mut Module, pass: &PassEntry) -> Result<Report, Report> {
        let flags = self.printing;
        if flags.mlir_print_ir_before_all || flags.mlir_print_ir_before.contains(&pass.name) {
            self.write("Before", "", pass, module, module.print_anchored(pass, flags.options()))?;
        }
        let is_chosen = flags.mlir_print_ir_after_all || flags.mlir_print_ir_after.contains(&pass.name);
        if !is_chosen && !flags.mlir_print_ir_after_failure {
            return module.apply(pass);
        }
        // What a pass leaves as it fails may not even print, so the dump shows what it was given.
        let before = module.clone();
        let remarks = match module.apply(pass) {
            Ok(remarks) => remarks,
            Err(error) => {
                self.write("After", " Failed", pass, &before, before.print_anchored(pass, flags.options()))?;
                return Err(error);
            }
        };
        if !flags.mlir_print_ir_after_failure {
            let mut dumps = module.print_anchored(pass, flags.options());
            if flags.mlir_print_ir_after_change {
                let mut earlier = before.print_anchored(pass, flags.options()).into_iter();
                dumps.retain(|dump| earlier.next().is_none_or(|earlier| earlier.text != dump.text));
            }
            self.write("After", "", pass, module, dumps)?;
        }
        Ok(remarks)
    }

    fn write(
        &mut self,
        when: &str,
        outcome: &str,
        pass: &PassEntry,
        module: &Module,
        dumps: Vec<Anchored>,
    ) -> Result<(), Report> {
        let has_module_scope = self.printing.mlir_print_ir_module_scope;
        let whole = has_module_scope.then(|| module.print(self.printing.options()));
        for Anchored { title, text } in &dumps {
            let scope = if has_module_scope { format!(" ({title})") } else { String::new() };
            let (class, flag) = (pass_class(&pass.name), &pass.name);
            let gap = if has_module_scope || pass.anchor.is_empty() { "\n\n" } else { "\n" };
            let text = whole.as_ref().unwrap_or(text);
            let dump = format!("// -----// IR Dump {when} {class}{outcome} ({flag}){scope} //----- //\n{text}{gap}");
            match &self.printing.mlir_print_ir_tree_dir {
                None => io::complain(&dump),
                Some(folder) => {
                    io::create_folder(folder)?;
                    io::write(Some(&folder.join(format!("{}_{flag}.mlir", self.files_written))), &dump)?;
                    self.files_written += 1;
                }
            }
        }
        Ok(())
    }
}
