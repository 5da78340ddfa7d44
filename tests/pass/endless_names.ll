; Symbols whose names double 34 times, in each scheme. Written out, one would fill the memory.
;
; RUN(CHECK) -S

; CHECK: "_Z1fI1PI{{[^\\]*}}\000_Z1fI1PI
define void @"_Z1fI1PIS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IS0_IiiES1_ES2_ES3_ES4_ES5_ES6_ES7_ES8_ES9_ESA_ESB_ESC_ESD_ESE_ESF_ESG_ESH_ESI_ESJ_ESK_ESL_ESM_ESN_ESO_ESP_ESQ_ESR_ESS_EST_ESU_ESV_ESW_ESX_EEvv"() {
  ret void
}

; CHECK: "??$f@U?${{[^\\]*}}\000??$f@U?$
define void @"??$f@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@U?$P@HH@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@U1@@@@@YAXXZ"() {
  ret void
}

; CHECK: "_RINvC1a{{[^\\]*}}\000_RINvC1a
define void @"_RINvC1a1fTllETB7_B7_ETBb_Bb_ETBj_Bj_ETBr_Br_ETBz_Bz_ETBH_BH_ETBP_BP_ETBX_BX_ETB15_B15_ETB1d_B1d_ETB1n_B1n_ETB1x_B1x_ETB1H_B1H_ETB1R_B1R_ETB21_B21_ETB2b_B2b_ETB2l_B2l_ETB2v_B2v_ETB2F_B2F_ETB2P_B2P_ETB2Z_B2Z_ETB39_B39_ETB3j_B3j_ETB3t_B3t_ETB3D_B3D_ETB3N_B3N_ETB3X_B3X_ETB47_B47_ETB4h_B4h_ETB4r_B4r_ETB4B_B4B_ETB4L_B4L_ETB4V_B4V_EE"() {
  ret void
}
