// Writes a graph for Graphviz.
#pragma once

#include "runtime/graphs/Topology.h"

namespace falx {

/// With `Verbose`, a node also shows its sizes.
Status printGraph(const std::vector<OpenNode> &All, const std::string &Path, bool Verbose);

} // namespace falx
