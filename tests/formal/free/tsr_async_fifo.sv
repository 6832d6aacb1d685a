// SPDX-License-Identifier: MIT
//
// Takes the queue's place in a proof, and leaves its outputs to the solver.

/* verilator lint_off UNDRIVEN */
/* verilator lint_off UNUSEDSIGNAL */
module tsr_async_fifo #(
    parameter int Width = 32
) (
    input  logic             in_clk_i,
    input  logic             in_rst_i,
    input  logic             in_valid_i,
    output logic             in_ready_o,
    input  logic [Width-1:0] in_i,

    input  logic             out_clk_i,
    input  logic             out_rst_i,
    output logic             out_valid_o,
    input  logic             out_ready_i,
    output logic [Width-1:0] out_o
);
endmodule
