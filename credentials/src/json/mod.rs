//! JSON, outside the circuit and inside it.

mod node;

pub(crate) use node::Node;
