// SPDX-License-Identifier: MIT
//
// zlib's CRC-32, over three bytes a clock, lowest first.

module tsr_display_crc (
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        valid_i,
    input  logic [23:0] data_i,
    output logic [31:0] crc_o
);
  localparam logic [31:0] Polynomial = 32'hedb88320;

  // The step is linear. Row i says which bits of (state ^ data) reach bit i.
  function automatic logic [31:0][23:0] step_matrix();
    logic [31:0] column = Polynomial;
    for (int j = 23; j >= 0; j--) begin
      for (int i = 0; i < 32; i++) step_matrix[i][j] = column[i];
      column = column >> 1 ^ (column[0] ? Polynomial : '0);
    end
  endfunction

  localparam logic [31:0][23:0] Step = step_matrix();

  function automatic logic [31:0] step(logic [31:0] state, logic [23:0] data);
    logic [31:0] feedback;
    for (int i = 0; i < 32; i++) feedback[i] = ^(Step[i] & (state[23:0] ^ data));
    return feedback ^ state >> 24;
  endfunction

  // The register holds the finished CRC, which is the state inverted.
  always_ff @(posedge clk_i) begin
    if (clear_i) crc_o <= '0;
    else if (valid_i) crc_o <= ~step(~crc_o, data_i);
  end
endmodule
