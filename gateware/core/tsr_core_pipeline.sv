// SPDX-License-Identifier: MIT
//
// Carries each issue slot's control down the stages, beside the lanes' data.
//
// A slot has one write of the register file. It goes to the slot's instruction,
// or else to a result of the special function unit, or else to a word from the
// memory unit.

module tsr_core_pipeline
  import tsr_spec_pkg::*;
  import tsr_core_pkg::*;
  import tsr_decode_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    // Stage 0.
    input  logic       turn_i,
    input  issued_t    issued_i,
    input  instr_alu_t instr_i,
    output logic       free_for_sfu_o,
    input  write_t     sfu_write_i,
    output logic       free_for_mem_o,
    input  write_t     mem_write_i,

    output issued_t  issued_o[StageRead:StageWake],
    output alu_ctl_t ctl_o   [StageRead:StageWrite],

    // StageMask
    input  threads_t     active_i,
    output buffer_addr_t buffer_addr_o,

    // StageWake: an instruction's last result is about to be written.
    output warp_event_t sfu_finish_o,
    output warp_event_t mem_finish_o,
    output logic        mem_release_o,

    // StageWrite
    output lanes_t    write_o,
    output reg_addr_t write_addr_o
);
  write_t write_q[StageRead:StageWrite];
  logic finish, from_mem;

  assign free_for_sfu_o = !turn_i &&
      (!issued_i.valid || (!issued_i.writes && issued_i.need != NeedMem));
  assign free_for_mem_o = !turn_i && !(issued_i.valid && issued_i.writes) && !sfu_write_i.valid;

  assign buffer_addr_o = buffer_addr_t'({turn_in(StageMask, turn_i), write_q[StageMask].buffer});
  assign write_o       = lanes_t'(write_q[StageWrite].threads);
  assign write_addr_o  = write_q[StageWrite].addr;

  assign finish        = write_q[StageWake].valid && write_q[StageWake].last;
  assign from_mem      = ctl_o[StageWake].returned;
  assign sfu_finish_o  = '{valid: finish && !from_mem, warp: write_q[StageWake].warp};
  assign mem_finish_o  = '{valid: finish && from_mem, warp: write_q[StageWake].warp};
  assign mem_release_o = mem_finish_o.valid && write_q[StageWake].threads != '0;

  function automatic issued_t unless_reset(issued_t issued);
    issued.valid &= !rst_i;
    return issued;
  endfunction

  always_ff @(posedge clk_i) begin
    automatic alu_ctl_t ctl = '0;
    automatic write_t write = sfu_write_i.valid ? sfu_write_i : mem_write_i;

    if (issued_i.valid) ctl = alu_control(instr_i);
    if (sfu_write_i.valid) ctl.keep = KeepC;
    ctl.returned = mem_write_i.valid;
    ctl.valid |= write.valid;
    write.valid &= !rst_i;
    if (turn_i) begin
      ctl          = ctl_o[StageRead];
      write.buffer = write_q[StageRead].buffer;
    end

    issued_o[StageRead] <= unless_reset(issued_i);
    ctl_o[StageRead]    <= ctl;
    write_q[StageRead]  <= write;

    for (int s = StageRead; s < StageWrite; s++) begin
      write = write_q[s];
      if (s == StageMask && !write.valid) begin
        write.addr    = destination(issued_o[StageMask]);
        write.threads = issued_o[StageMask].valid && issued_o[StageMask].writes ? active_i : '0;
      end
      if (s == StageWrite - 1 && turn_in(s, turn_i)) begin
        write.addr    = write_q[StageWrite].addr;
        write.threads = write_q[StageWrite].threads >> Lanes;
      end
      write.valid &= !rst_i;
      write_q[s+1] <= write;
      ctl_o[s+1]   <= ctl_o[s];
    end
    for (int s = StageRead; s < StageWake; s++) issued_o[s+1] <= unless_reset(issued_o[s]);
  end
endmodule
