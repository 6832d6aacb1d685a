// SPDX-License-Identifier: MIT
//
// Picks a warp for every slot: the oldest that can use one of the shared units, or
// failing that the oldest that can run at all. The pick comes out a clock later.
//
// A warp sleeps from its pick until its instruction has gone far enough for the
// next, which is at least four clocks. Picking a warp for a shared unit books
// the unit there and then, for a fixed time, so that nothing stalls later.

module tsr_core_scheduler
  import tsr_spec_pkg::*;
  import tsr_core_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic turn_i,  // in stage 0; a pick's slot starts an even number of clocks later

    input warp_event_t launch_i,
    input warps_t      older_i,

    output pick_t       pick_o,
    input  outcome_t    outcome_i,
    input  warp_event_t wake_early_i,
    input  warp_event_t wake_late_i,
    input  logic        jumped_i,      // with wake_late_i

    input logic   filling_i,
    input logic   halfway_i,
    input warps_t sfu_pending_i,
    input warps_t mem_pending_i,
    input logic   mem_room_i,
    input logic   retire_room_i,

    // Results that cannot wait any longer for a free slot. The special function
    // unit's is sure to be one of the last three picks, or else this one.
    input logic       sfu_claim_i,
    input logic [2:0] mem_words_i
);
  localparam int SfuClocks = WarpThreads / 2, RetireClocks = WarpThreads / 2;
  localparam int MemClocks = WarpThreads;

  warps_t awake_q, missed_q, wait_sfu_q, wait_mem_q, grant_q;
  warps_t need_high_q, need_low_q;
  warps_t may_use_mem_q;  // only itself, between the halves of a warp's store
  logic booking_q, sfu_free_q, mem_free_q, retire_free_q;
  logic [3:0] sfu_timer_q, mem_timer_q, retire_timer_q;

  // Which recent picks leave the write port free, and which operand 2 as well.
  logic [PickToIssue-1:0] spare_q;
  logic [PickToIssue-1:1] free_q;

  function automatic warps_t decode(logic valid, warp_t warp);
    return warps_t'(valid) << warp;
  endfunction

  function automatic warps_t oldest(warps_t candidates);
    logic [2*WarpSlots-1:0] twice = {candidates, candidates & older_i};
    logic [2*WarpSlots-1:0] first = twice & ~(twice - 1'b1);

    return first[WarpSlots+:WarpSlots] | first[0+:WarpSlots];
  endfunction

  assign pick_o = '{
          valid: grant_q != '0,
          warp: {|(grant_q & 16'hff00), |(grant_q & 16'hf0f0),
                 |(grant_q & 16'hcccc), |(grant_q & 16'haaaa)},
          one_hot: grant_q,
          booked: need_e'({|(grant_q & need_high_q), |(grant_q & need_low_q)})
      };

  function automatic warps_t needing(need_e need);
    return (need[1] ? need_high_q : ~need_high_q) & (need[0] ? need_low_q : ~need_low_q);
  endfunction

  always_ff @(posedge clk_i) begin
    automatic warps_t ready = awake_q & ~grant_q & ~missed_q &
        ~(wait_sfu_q & sfu_pending_i) & ~(wait_mem_q & mem_pending_i);
    automatic warps_t bookable = ready & (
        (sfu_free_q ? needing(NeedSfu) : '0) |
        (mem_free_q ? needing(NeedMem) & may_use_mem_q : '0) |
        (retire_free_q ? needing(NeedRetire) & older_i & ~(older_i << 1) : '0));
    automatic warps_t plain = ready & needing(NeedNone);
    automatic logic claim = sfu_claim_i && free_q == '0;

    // A booking shows in the timers only after another clock.
    automatic logic book = bookable != '0 && !booking_q && !claim && !turn_i;
    automatic logic yield = mem_words_i > 3'($countones(spare_q));

    grant_q   <= book ? oldest(bookable) : claim || yield || turn_i ? '0 : oldest(plain);
    booking_q <= book;
    spare_q   <= {spare_q[PickToIssue-2:0], !claim && !turn_i && (book || yield || plain == '0)};
    free_q    <= {free_q[PickToIssue-2:1], !turn_in(1, turn_i) &&
                  (!pick_o.valid || pick_o.booked inside {NeedSfu, NeedRetire})};

    if (rst_i) begin
      grant_q   <= '0;
      booking_q <= 1'b0;
    end
  end

  // A unit is free again in the clock after its timer reads 1.
  always_ff @(posedge clk_i) begin
    automatic logic sfu = pick_o.booked == NeedSfu;
    automatic logic mem = pick_o.booked == NeedMem;
    automatic logic retire = pick_o.booked == NeedRetire;

    sfu_timer_q    <= sfu ? 4'(SfuClocks - 2) : sfu_timer_q - 4'(sfu_timer_q != '0);
    mem_timer_q    <= mem ? 4'(MemClocks - 2) : mem_timer_q - 4'(mem_timer_q != '0);
    retire_timer_q <= retire ? 4'(RetireClocks - 2) : retire_timer_q - 4'(retire_timer_q != '0);
    sfu_free_q     <= !sfu && sfu_timer_q <= 1;
    mem_free_q     <= !mem && mem_timer_q <= 1 && mem_room_i;
    retire_free_q  <= !retire && retire_timer_q <= 1 && retire_room_i;

    if (rst_i) begin
      sfu_timer_q    <= '0;
      mem_timer_q    <= '0;
      retire_timer_q <= '0;
    end
  end

  always_ff @(posedge clk_i) begin
    automatic warps_t launched = decode(launch_i.valid, launch_i.warp);
    automatic warps_t tried = decode(outcome_i.valid, outcome_i.warp);
    automatic warps_t late = decode(wake_late_i.valid, wake_late_i.warp);
    automatic warps_t unknown = launched | (jumped_i ? late : '0);
    automatic warps_t settled = outcome_i.missed ? '0 : tried;

    awake_q <= (awake_q & ~grant_q) | launched | late | (outcome_i.wake ? tried : '0) |
        decode(wake_early_i.valid, wake_early_i.warp);
    missed_q <= (filling_i ? missed_q : '0) | (outcome_i.missed ? tried : '0);

    need_high_q <= ((need_high_q & ~settled) | (outcome_i.need[1] ? settled : '0)) & ~unknown;
    need_low_q  <= ((need_low_q & ~settled) | (outcome_i.need[0] ? settled : '0)) & ~unknown;
    wait_sfu_q  <= (wait_sfu_q & ~settled) | (outcome_i.wait_sfu ? settled : '0);
    wait_mem_q  <= (wait_mem_q & ~settled) | (outcome_i.wait_mem ? settled : '0);

    if (outcome_i.valid && outcome_i.halfway) may_use_mem_q <= tried;
    else if (!halfway_i) may_use_mem_q <= '1;

    if (rst_i) begin
      awake_q  <= '0;
      missed_q <= '0;
    end
  end

  assert property (@(posedge clk_i) disable iff (rst_i) $onehot0(grant_q));
endmodule
