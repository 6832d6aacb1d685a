// SPDX-License-Identifier: MIT
//
// The SoC's CPU: VexRiscv, configured so that stock OpenSBI and Linux run on it. It is
// RV32IMA with Sv32 and Zicbom, and has a Wishbone master for each cache.

import spinal.core._
import spinal.lib._
import vexriscv._
import vexriscv.ip._
import vexriscv.plugin._

// Zicbom for a write-through cache: there is never anything to clean, and dropping more than
// was asked is harmless. A range costs one pass over the tags, because the rest of its blocks
// find that nothing has been loaded since.
class CacheBlockPlugin(cache: DBusCachedPlugin) extends Plugin[VexRiscv] {
  object DROP extends Stageable(Bool)

  override def setup(pipeline: VexRiscv): Unit = {
    val decoder = pipeline.service(classOf[DecoderService])
    decoder.addDefault(DROP, False)
    decoder.add(M"0000000000-0-----010000000001111", List(DROP -> True)) // cbo.inval, cbo.flush
    decoder.add(M"000000000001-----010000000001111", Nil) // cbo.clean
  }

  override def build(pipeline: VexRiscv): Unit = pipeline.execute plug new Area {
    import pipeline.execute._
    val loaded = RegInit(False)
    input(cache.MEMORY_MANAGMENT) setWhen (input(DROP) && loaded)
    loaded clearWhen (arbitration.isFiring && input(DROP))
    loaded setWhen (cache.dBus.rsp.valid)
  }
}

// Registers that OpenSBI and Linux write without asking, and that may be constants.
class ConstantCsrPlugin extends Plugin[VexRiscv] {
  override def build(pipeline: VexRiscv): Unit = pipeline plug new Area {
    val csr = pipeline.service(classOf[CsrInterface])
    val (mcounteren, scounteren, mstatush) = (0x306, 0x106, 0x310)
    for ((address, value) <- List(mcounteren -> 7, scounteren -> 7, mstatush -> 0)) {
      csr.r(address, U(value, 3 bits))
      csr.onWrite(address) {}
    }
  }
}

object TesseraCpu extends App {
  val lineBytes = 64
  val wayBytes = 4096 // The caches are indexed before translation, so a way is at most a page.
  val (instructionWays, dataWays) = (4, 2)

  def tlb = MmuPortConfig(portTlbSize = 8, latency = 1, earlyRequireMmuLockup = true, earlyCacheHits = true)

  def instructionCache = new IBusCachedPlugin(
    resetVector = 0,
    prediction = STATIC,
    relaxedPcCalculation = true,
    memoryTranslatorPortConfig = tlb,
    config = InstructionCacheConfig(
      cacheSize = instructionWays * wayBytes, bytePerLine = lineBytes, wayCount = instructionWays,
      addressWidth = 32, cpuDataWidth = 32, memDataWidth = 32,
      catchIllegalAccess = true, catchAccessFault = true,
      asyncTagMemory = false, twoCycleRam = false, twoCycleCache = true))

  def dataCache = new DBusCachedPlugin(
    dBusCmdMasterPipe = true,
    dBusCmdSlavePipe = true,
    relaxedMemoryTranslationRegister = true,
    memoryTranslatorPortConfig = tlb,
    config = DataCacheConfig(
      cacheSize = dataWays * wayBytes, bytePerLine = lineBytes, wayCount = dataWays,
      addressWidth = 32, cpuDataWidth = 32, memDataWidth = 32,
      catchAccessError = true, catchIllegal = true, catchUnaligned = true,
      withLrSc = true, withAmo = true))

  def csrs = CsrPluginConfig.openSbi(mhartid = 0, misa = Riscv.misaToInt("imasu")).copy(
    ebreakGen = true,
    utimeAccess = CsrAccess.READ_ONLY,
    mcycleAccess = CsrAccess.READ_ONLY, ucycleAccess = CsrAccess.READ_ONLY,
    minstretAccess = CsrAccess.READ_ONLY, uinstretAccess = CsrAccess.READ_ONLY)

  SpinalConfig(
    targetDirectory = args(0),
    defaultConfigForClockDomains = ClockDomainConfig(resetKind = spinal.core.SYNC)
  ).generateVerilog {
    val (fetch, data) = (instructionCache, dataCache)
    val cpu = new VexRiscv(VexRiscvConfig(List(
      new MmuPlugin(ioRange = _.msb),
      fetch,
      data,
      new CacheBlockPlugin(data),
      new DecoderSimplePlugin(catchIllegalInstruction = true),
      new RegFilePlugin(regFileReadyKind = plugin.ASYNC, x0Init = true),
      new IntAluPlugin,
      new SrcPlugin(separatedAddSub = false),
      new FullBarrelShifterPlugin,
      new HazardSimplePlugin(
        bypassExecute = true, bypassMemory = true, bypassWriteBack = true, bypassWriteBackBuffer = true),
      new MulPlugin,
      new DivPlugin,
      new CsrPlugin(csrs),
      new ConstantCsrPlugin,
      new BranchPlugin(earlyBranch = false, catchAddressMisaligned = true))))

    cpu.rework {
      fetch.iBus.setAsDirectionLess()
      master(fetch.iBus.toWishbone()).setName("ibus")
      data.dBus.setAsDirectionLess()
      master(data.dBus.toWishbone()).setName("dbus")
    }
    cpu
  }
}
