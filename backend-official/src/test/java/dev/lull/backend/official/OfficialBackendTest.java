package dev.lull.backend.official;

import dev.lull.testkit.contract.BackendContract;

class OfficialBackendTest extends BackendContract {}
