package dev.lull.backend.fabric8;

import dev.lull.testkit.contract.BackendContract;

class Fabric8BackendTest extends BackendContract {}
