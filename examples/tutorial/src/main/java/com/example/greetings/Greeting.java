package com.example.greetings;

import dev.lull.crd.Column;
import dev.lull.crd.Crd;
import dev.lull.crd.Default;
import dev.lull.crd.Size;
import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;

@Crd
@ApiKind(group = "example.com", version = "v1")
@Column(name = "Message", path = ".status.message")
record Greeting(Metadata metadata, Spec spec, Status status) {
  record Spec(@Size(min = 1) String name, @Default("Hello") String salutation) {}

  record Status(String message) {}
}
