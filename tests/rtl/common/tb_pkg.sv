// SPDX-License-Identifier: MIT
//
// tb.h, for the SystemVerilog side of a test bench.

package tb_pkg;
  import "DPI-C" function int unsigned tb_random();
  import "DPI-C" function int unsigned tb_below(int unsigned limit);
  import "DPI-C" function bit tb_same(int unsigned address, int unsigned size);
  import "DPI-C" function void tb_check(bit ok, string name);
  import "DPI-C" function longint unsigned tb_read_beat(int unsigned address);
  import "DPI-C" function void tb_write_beat(int unsigned address, longint unsigned data,
                                             int unsigned strobes);

  function automatic bit tb_chance(int unsigned percent);
    return tb_below(100) < percent;
  endfunction
endpackage
