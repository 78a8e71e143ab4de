// The command tree.
'use strict';

const assert = require('node:assert/strict');

const ROOT = 0;
const LITERAL = 1;
const ARGUMENT = 2;

function checkNode({ flags, children, extraNodeData: detail }) {
  assert([LITERAL, ARGUMENT].includes(flags.command_node_type), `a command node of type ${flags.command_node_type} below the root`);
  assert.match(detail.name, /^\S+$/);
  assert(flags.has_command || flags.has_redirect_node || children.length > 0, `the command node ${detail.name} leads nowhere`);
  if (flags.command_node_type === LITERAL) return;
  assert(typeof detail.parser === 'string', `parser id ${detail.parser} is outside the registry`);
  const { min = -Infinity, max = Infinity } = detail.properties ?? {};
  assert(min <= max, `the argument ${detail.name} has an empty range`);
}

/** `{ parser, executable, children }` with the children by name. */
function buildTree(nodes, index, ancestors) {
  const node = nodes[index];
  const children = {};
  if (node.flags.has_redirect_node) assert(nodes[node.redirectNode], 'a redirect outside the command tree');
  for (const child of node.children) {
    assert(nodes[child], 'a child outside the command tree');
    assert(!ancestors.includes(child), 'a cycle in the command tree');
    checkNode(nodes[child]);
    const { name } = nodes[child].extraNodeData;
    assert(!Object.hasOwn(children, name), `two command nodes named ${name}`);
    children[name] = buildTree(nodes, child, [...ancestors, child]);
  }
  return { parser: node.extraNodeData?.parser, executable: Boolean(node.flags.has_command), children };
}

class Commands {
  root = null;

  rules = {
    declare_commands: ({ nodes, rootIndex }) => {
      assert(nodes[rootIndex]?.flags.command_node_type === ROOT, 'the command tree has no root');
      this.root = buildTree(nodes, rootIndex, [rootIndex]);
    },
  };

  names() {
    return Object.keys(this.root.children);
  }
}

module.exports = { Commands };
