//! Control-flow graphs with slots, for `mem2reg` and `sccp`. Each is a chain of so many links.

pub struct Graph {
    pub name: &'static str,
    pub text: fn(usize) -> String,
}

pub const GRAPHS: [Graph; 6] = [
    Graph { name: "diamonds, one slot", text: |links| chain(links, 1, diamond) },
    Graph { name: "diamonds, a slot each", text: |links| chain(links, links, diamond) },
    Graph { name: "loops, one slot", text: |links| chain(links, 1, small_loop) },
    Graph { name: "loops, a slot each", text: |links| chain(links, links, small_loop) },
    Graph { name: "diamonds in a loop, a slot each", text: diamonds_in_a_loop },
    Graph { name: "one exit for all, a slot each", text: shared_exit },
];

const SLOT: &str = "memref<i32>";

/// All slots are made and set at the start and read at the end, so each is live through the whole chain.
fn chain(links: usize, slots: usize, link: fn(usize, usize) -> String) -> String {
    let links: String = (0..links).map(|this| link(this, this % slots)).chain([format!("^s{links}:\n")]).collect();
    let print = |slot| format!("%last{slot} = memref.load %x{slot}[] : {SLOT}\nvector.print %last{slot} : i32\n");
    function(slots, &(links + &(0..slots).map(print).collect::<String>()))
}

fn function(slots: usize, blocks: &str) -> String {
    let declare = |slot| format!("%x{slot} = memref.alloca() : {SLOT}\nmemref.store %one, %x{slot}[] : {SLOT}\n");
    let declared: String = (0..slots).map(declare).collect();
    format!("func.func @entry(%flag: i1) {{\n%one = arith.constant 1 : i32\n{declared}cf.br ^s0\n{blocks}return\n}}\n")
}

/// Every other square stays 1, and the sums do not.
fn update(this: usize, slot: usize) -> String {
    let op = if this.is_multiple_of(2) { "muli" } else { "addi" };
    format!(
        "%old{this} = memref.load %x{slot}[] : {SLOT}
         %new{this} = arith.{op} %old{this}, %old{this} : i32
         memref.store %new{this}, %x{slot}[] : {SLOT}"
    )
}

fn diamond(this: usize, slot: usize) -> String {
    let next = this + 1;
    format!(
        "^s{this}: cf.cond_br %flag, ^left{this}, ^right{this}
         ^left{this}: {} cf.br ^s{next}
         ^right{this}: cf.br ^s{next}\n",
        update(this, slot)
    )
}

fn small_loop(this: usize, slot: usize) -> String {
    format!(
        "^s{this}: cf.cond_br %flag, ^body{this}, ^s{}\n^body{this}: {} cf.br ^s{this}\n",
        this + 1,
        update(this, slot)
    )
}

/// The head of the loop gets an argument for every slot.
fn diamonds_in_a_loop(links: usize) -> String {
    let diamonds: String = (0..links).map(|this| diamond(this, this)).collect();
    function(links, &format!("{diamonds}^s{links}: cf.cond_br %flag, ^s0, ^out\n^out:\n"))
}

/// The exit is in the frontier of every store, and needs no argument.
fn shared_exit(links: usize) -> String {
    let link = |this| format!("^s{this}: {} cf.cond_br %flag, ^s{}, ^out\n", update(this, this), this + 1);
    function(links, &format!("{}^s{links}: cf.br ^out\n^out:\n", (0..links).map(link).collect::<String>()))
}
