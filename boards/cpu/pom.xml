<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: MIT -->
<!-- The libraries that compile and run VexRiscv's generator. They bring Scala with them. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>tessera</groupId>
  <artifactId>cpu</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>com.github.spinalhdl</groupId>
      <artifactId>spinalhdl-lib_2.11</artifactId>
      <version>1.7.1</version>
    </dependency>
  </dependencies>
</project>
